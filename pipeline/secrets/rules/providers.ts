// Credentials that give themselves away by their prefix or shape, wherever they stand.
import { patternRule, type Rule } from './rule.js';

/** Not in the middle of a word, though it may follow an escaped line break, a percent escape or a colour code. */
const START = /(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,12}m))/.source;

/** Documentation writes `ghp_xxxxxxxx…` and `sk-your-key-goes-here`. */
const SAMPLE = /[xX]{12}|[_-](?:your|YOUR)[_-]|[_-](?:here|HERE)$/;

function token(kind: string, triggers: string, pattern: RegExp): Rule {
  // The look-ahead declines a sample before its whole length is read.
  const anchored = new RegExp(`${START}(?![\\w-]{0,24}(?:${SAMPLE.source}))(?:${pattern.source})`);
  return patternRule(kind, triggers.split(' '), anchored);
}

/** An identifier can start with a short prefix by chance, but then it is made of words. */
const GENERATED = /(?=[\w-]{0,48}?(?:\d[A-Za-z]{1,12}\d|[A-Za-z\d]{20}))/.source;
const generated = (prefix: RegExp, length: number): RegExp =>
  new RegExp(`(?:${prefix.source})${GENERATED}[\\w-]{${length}}[\\w-]*`);

const plainRules: readonly Rule[] = [
  token('github-token', 'ghp_ gho_ ghu_ ghs_ ghr_', /gh[pousr]_[A-Za-z\d]{20}\w*/),
  // An app's id, and then a JSON Web Token.
  token('github-token', 'ghs_', /ghs_[A-Za-z\d]{1,20}_eyJ[\w-]*(?:\.[\w-][\w-]*){0,2}/),
  token('github-token', 'github_pat_', generated(/github_pat_/, 22)),
  token(
    'gitlab-token',
    'glpat- gldt- glrt- glptt- glcbt- glft- gloas- glsoat- glagent- glimt- glffct- glrtr- glwt-',
    /gl(?:pat|dt|rt|ptt|cbt|ft|oas|soat|agent|imt|ffct|rtr|wt)-[\w-]{20}[\w-]*(?:\.[a-z\d]{2}\.[a-z\d]{9})?/,
  ),
  token('anthropic-key', 'sk-ant-', generated(/sk-ant-/, 20)),
  token('openai-key', 'sk-', generated(/sk-(?!ecdsa-|ssh-)/, 20)),
  token('aws-key-id', 'akia asia abia acca a3t', /(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z\d])[A-Z\d]{16}(?![A-Za-z\d])/),
  token('google-api-key', 'aiza', /AIza[\w-]{30}[\w-]*/),
  token('google-api-key', 'aq.', generated(/AQ\./, 40)),
  token('bedrock-key', 'absk', /ABSK(?:QmVkcm9ja0FQSUtleS|[A-Za-z\d+/]{100})[A-Za-z\d+/]*={0,2}/),
  token('bedrock-key', 'bedrock-api-key-', /bedrock-api-key-[A-Za-z\d+/]{28}[A-Za-z\d+/]*={0,2}/),
  token('google-oauth', 'ya29. gocspx- 1//0', /(?:ya29\.(?:[a-z]\.)?|GOCSPX-|1\/\/0)[\w-]{20}[\w-]*/),
  token('slack-token', 'xox xapp-', /(?:xox[abcdeoprs](?:\.xox[bp])?|xapp)-\d[\w-]{9}[\w-]*/),
  token(
    'stripe-key',
    'sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_',
    /[sr]k_(?:live|test|prod)_[A-Za-z\d]{16}\w*/,
  ),
  token('stripe-key', 'whsec_', /whsec_[A-Za-z\d+/]{24}[A-Za-z\d+/=]*/),
  token('npm-token', 'npm_', /npm_[A-Za-z\d]{36}\w*/),
  token('pypi-token', 'pypi-', /pypi-Ag[\w-]{30}[\w-]*/),
  token('rubygems-key', 'rubygems_', /rubygems_[a-f\d]{48}/),
  token('nuget-key', 'oy2', /oy2[a-z\d]{43}(?![\w+/=])/),
  token('hugging-face-token', 'hf_ api_org_', /(?:hf|api_org)_[A-Za-z\d]{30}\w*/),
  token(
    'jetbrains-token',
    'perm: perm-',
    /perm[:-](?:[A-Za-z\d+/=]{2,128}\.[A-Za-z\d+/=]{2,128}\.(?=[a-z]{0,20}[A-Z\d])[A-Za-z\d+/=]{16}|(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{32})[A-Za-z\d+/=]*/,
  ),
  token('sendgrid-key', 'sg.', /SG\.[\w-]{16,32}\.[\w-]{30}[\w-]*/),
  // A trigger takes three characters, and this prefix has two.
  token('twilio-key', [...'0123456789abcdef'].map((digit) => `sk${digit}`).join(' '), /SK[a-f\d]{32}(?![A-Za-z\d])/),
  token('mailgun-key', 'key-', /(?<![\w-]{2})key-[a-f\d]{32}(?![\w-])/),
  token('docker-token', 'dckr_', /dckr_[po]at_[\w-]{20}[\w-]*/),
  token('vault-token', 'hvs. hvb. hvr.', generated(/hv[sbr]\./, 24)),
  token('digitalocean-token', 'dop_v1_ doo_v1_ dor_v1_', /do[por]_v1_[a-f\d]{40}\w*/),
  token('shopify-token', 'shp', /shp(?:at|ca|pa|ss)_[a-fA-F\d]{32}\w*/),
  token('square-token', 'sq0', /sq0(?:atp|csp)-[\w-]{22}[\w-]*/),
  token('atlassian-token', 'atatt atctt', /AT[AC]TT3[\w=-]{40}[\w=-]*/),
  token('databricks-token', 'dapi', /dapi[a-f\d]{32}(?:-\d)?(?![A-Za-z\d])/),
  token('doppler-token', 'dp.', /dp\.(?:pt|st|sa|ct)\.(?:[\w-]{1,35}\.)?[A-Za-z\d]{40}\w*/),
  token('grafana-token', 'glsa_ glc_', /glsa_[A-Za-z\d]{32}\w*|glc_[A-Za-z\d+/]{32}[A-Za-z\d+/=]*/),
  token('linear-key', 'lin_api_', /lin_api_[A-Za-z\d]{32}\w*/),
  token('notion-token', 'ntn_ secret_', /ntn_[A-Za-z\d]{40}\w*|secret_(?=[A-Za-z]{0,42}\d)[A-Za-z\d]{43}\b/),
  token('postman-key', 'pmak-', /PMAK-[a-f\d]{24}-[a-f\d]{34}/),
  token('pulumi-token', 'pul-', /pul-[a-f\d]{40}/),
  token('planetscale-token', 'pscale_', /pscale_(?:tkn|pw|oauth)_[\w.-]{32}[\w-]*/),
  token('sentry-token', 'sntry', /sntry[su]_[\w+/=]{40}[\w+/=]*/),
  token('sonar-token', 'sqp_ squ_ sqa_', /sq[pua]_[a-f\d]{40}/),
  token('supabase-key', 'sbp_ sb_secret_', /sbp_[a-f\d]{40}|sb_secret_[\w-]{22}[\w-]*/),
  token('tailscale-key', 'tskey-', generated(/tskey-/, 24)),
  token('netlify-token', 'nfp_', /nfp_[A-Za-z\d]{36}\w*/),
  token('new-relic-key', 'nrak-', /NRAK-[A-Z\d]{27}/),
  token('figma-token', 'figd_', generated(/figd_/, 30)),
  token('groq-key', 'gsk_', /gsk_[A-Za-z\d]{40}\w*/),
  token('xai-key', 'xai-', /xai-[A-Za-z\d]{40}\w*/),
  token('perplexity-key', 'pplx-', /pplx-[A-Za-z\d]{40}\w*/),
  token('replicate-token', 'r8_', /r8_[A-Za-z\d]{37}\w*/),
  token('langsmith-key', 'lsv2_', /lsv2_(?:pt|sk)_[a-f\d]{32}\w*/),
  token('artifactory-token', 'akcp cmvmdgtu', /(?:AKCp|cmVmdGtu)[A-Za-z\d]{50}\w*/),
  token('age-key', 'age-secret-key-', /AGE-SECRET-KEY-1[A-Z\d]{50}\w*/),
  token('1password-key', 'a3-', /A3-[A-Z\d]{6}-[A-Z\d]{6}-?[A-Z\d]{5}(?:-[A-Z\d]{5}){3}/),
  token('1password-token', 'ops_eyj', /ops_eyJ[\w+/-]{100}[\w+/=-]*/),
  token('adobe-secret', 'p8e-', generated(/p8e-/, 32)),
  token('airtable-token', 'pat', /pat[A-Za-z\d]{14}\.[a-f\d]{64}/),
  token('alibaba-key-id', 'ltai', /LTAI[A-Za-z\d]{17,20}(?![\w+/=])/),
  token('brevo-key', 'xkeysib- xsmtpsib-', generated(/x(?:key|smtp)sib-/, 64)),
  token('buildkite-token', 'bkua_', /bkua_[a-z\d]{40}\w*/),
  token('cerebras-key', 'csk-', /csk-[a-z\d]{48}/),
  token('circleci-token', 'ccipat_ cciprj_', generated(/CCIP(?:AT|RJ)_/, 40)),
  token('clickhouse-key', '4b1d', /4b1d(?=[a-f\d]{0,37}[G-Zg-z])[A-Za-z\d]{38}(?![\w+/=])/),
  token('clojars-token', 'clojars_', /CLOJARS_[a-z\d]{60}/),
  token('cloudflare-token', 'cfut_ cfat_ cfk_', /cf(?:[ua]t|k)_[A-Za-z\d]{40}\w*/),
  token('cloudflare-token', 'v1.0-', /v1\.0-[a-f\d]{24}-[a-f\d]{140}\w*/),
  token('defined-token', 'dnkey-', generated(/dnkey-/, 70)),
  token('duffel-token', 'duffel_', generated(/duffel_(?:live|test)_/, 40)),
  token('dynatrace-token', 'dt0', /dt0[a-z]\d\d\.[A-Za-z\d]{8,24}\.[A-Za-z\d]{64}/),
  token('easypost-key', 'ezak eztk', /EZ[AT]K[A-Za-z\d]{54}(?![\w+/=])/),
  token('elevenlabs-key', 'sk_', /sk_[a-f\d]{48}\w*/),
  // The look-behind keeps out of base64, where these letters are common.
  token(
    'facebook-token',
    'eaam eaac',
    /(?<![+/]|[A-Za-z\d+/]{60}\r?\n)EAA[MC](?![A-Za-z\d]{0,96}AAAA)[A-Za-z\d]{100,400}(?![\w+/=])/,
  ),
  token('firecrawl-key', 'fc-', /(?<!\w-)fc-[a-f\d]{32}(?![\w-])/),
  token('flutterwave-key', 'flwseck', /FLWSECK(?:_TEST)?-[A-Za-z\d]{12}[\w-]*/),
  token('fly-token', 'fo1_ fm1a_ fm1r_ fm2_', /fo1_[\w-]{43}|fm(?:1[ar]|2)_[A-Za-z\d+/]{100}[A-Za-z\d+/=]*/),
  token('frameio-token', 'fio-u-', generated(/fio-u-/, 60)),
  token('gitlab-token', 'gr1348941', /GR1348941[\w-]{20}[\w-]*/),
  token('grafana-token', 'eyjrijoi', /eyJrIjoi[A-Za-z\d]{60}[A-Za-z\d=]*/),
  token('harness-key', 'pat. sat.', /[ps]at\.[\w-]{22}\.[A-Za-z\d]{24}\.[A-Za-z\d]{20}\w*/),
  token('heroku-key', 'hrku-', generated(/HRKU-/, 36)),
  token('infracost-key', 'ico-', /ico-(?![a-f\d]{32})[A-Za-z\d]{32}(?![\w-])/),
  token('intra42-secret', 's-s4t2', /s-s4t2(?:ud|af)-[a-f\d]{64}/),
  token('neon-key', 'napi_', /napi_[a-z\d]{60}\w*/),
  token('new-relic-key', 'nrii-', generated(/NRII-/, 32)),
  token('nvidia-key', 'nvapi-', generated(/nvapi-/, 60)),
  token('octopus-key', 'api-', /API-(?=[A-Z]{0,25}\d)[A-Z\d]{26,32}(?![\w-])/),
  token('openshift-token', 'sha256~', /sha256~[\w-]{43}/),
  token('pinecone-key', 'pcsk_', generated(/pcsk_/, 50)),
  token('posthog-key', 'phx_', /phx_[A-Za-z\d]{40}\w*/),
  token('prefect-key', 'pnu_ pnb_', /pn[ub]_[A-Za-z\d]{36}\w*/),
  token('readme-key', 'rdme_', /rdme_[a-z\d]{70}/),
  token('render-key', 'rnd_', /rnd_(?=[A-Za-z]{0,27}\d)[A-Za-z\d]{28}\b/),
  token('scalingo-token', 'tk-us-', generated(/tk-us-/, 48)),
  token('settlemint-token', 'sm_aat_ sm_pat_ sm_sat_', /sm_[aps]at_[A-Za-z\d]{16}\w*/),
  token('shippo-token', 'shippo_', /shippo_(?:live|test)_[a-fA-F\d]{40}/),
  token('sourcegraph-token', 'sgp_', /sgp_(?:[a-f\d]{16}_|local_)?[a-f\d]{40}/),
  token('tavily-key', 'tvly-', generated(/tvly-/, 30)),
  token('typeform-token', 'tfp_', generated(/tfp_/, 50)),
  token('vercel-token', 'vcp_ vck_ vci_ vca_ vcr_', /vc[pkiar]_[A-Za-z\d]{50}\w*/),
  // Only at the start of a run, or after a diff's minus sign: `eyJ-eyJ-…` would otherwise be read again at each `eyJ`.
  token(
    'jwt',
    'eyj',
    /(?<![\w-][_-])eyJ[\w-]{8}[\w-]*\.(?:[\w-]{2}[\w-]*|(?=\.[\w-]{16}))\.[\w-]*(?:\.[\w-]{16}[\w-]*\.[\w-][\w-]*)?/,
  ),

  // These are recognised by their middle, or by the address in front of them.
  patternRule('telegram-token', [':aa'], /(?<=(?<!\d)(?=(\d{8,10}:AA[\w-]{32,34})(?![\w-]))\d{8,10})/),
  patternRule('maxmind-key', ['_mmk'], /(?<=\b(?=([A-Za-z\d]{6}_[A-Za-z\d]{29}_mmk)\b)\w{36})/),
  patternRule(
    'authress-key',
    ['.acc_', '.acc-'],
    /(?<=\b(?:sc|ext|scauth|authress)_\w{5,30}\.\w{4,6})\.acc[_-][\w-]{10,32}\.([\w+/=-]{30}[\w+/=-]*)/,
  ),
  patternRule('terraform-token', ['.atlasv1.'], /\.atlasv1\.([\w=-]{40}[\w=-]*)/),
  patternRule(
    'azure-secret',
    ['8q~', '7q~'],
    /(?<=(?:(?<![\w~.])|(?<=\\n))(?=([\w~.]{3}\dQ~[\w~.-]{31,34})(?![\w~-])).{3})/,
  ),
  patternRule(
    'slack-webhook',
    ['hooks.slack.com/'],
    /hooks\.slack\.com\/(?:services|workflows|triggers)\/([A-Z\d]{6,16}\/[A-Za-z\d/]{20}[A-Za-z\d/]*)/,
  ),
  patternRule('discord-webhook', ['discord'], /discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/([\w-]{40}[\w-]*)/),
  patternRule('teams-webhook', ['webhook.office.com/'], /webhook\.office\.com\/webhookb2\/([\w@/-]{60}[\w@/-]*)/),
  patternRule(
    'azure-key',
    ['accountkey=', 'sharedaccesskey='],
    /(?:Account|SharedAccess)Key=([A-Za-z\d+/]{32}[A-Za-z\d+/]*={0,2})/i,
  ),
];

/** Prefixes that are also looked for at the start of base64, as a manifest or a CI variable holds a token. */
const ENCODED = [
  'ghp_',
  'gho_',
  'ghs_',
  'github_pat_',
  'glpat-',
  'sk-ant-',
  'sk-proj-',
  'sk_live_',
  'xoxb-',
  'xoxp-',
  'AIza',
  'npm_',
  'eyJhbG',
];

function isToken(encoded: string): boolean {
  const text = Buffer.from(encoded, 'base64').toString('latin1');
  const lower = text.toLowerCase();
  return plainRules.some(({ triggers, find }) => triggers.some((word) => lower.startsWith(word)) && find(text, 0));
}

export const providerRules: readonly Rule[] = [
  ...plainRules,
  patternRule(
    'token',
    // The fifth character is the last that four bytes settle.
    ENCODED.map((prefix) => btoa(prefix).slice(0, 5).toLowerCase()),
    /(?<![A-Za-z\d][+/]?)[A-Za-z\d+/]{32,4096}={0,2}/,
    isToken,
  ),
];
