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

export const providerRules: readonly Rule[] = [
  token('github-token', 'ghp_ gho_ ghu_ ghs_ ghr_', /gh[pousr]_[A-Za-z\d]{20}\w*/),
  token('github-token', 'github_pat_', generated(/github_pat_/, 22)),
  token(
    'gitlab-token',
    'glpat- gldt- glrt- glptt- glcbt- glft- gloas- glsoat- glagent- glimt-',
    /gl(?:pat|dt|rt|ptt|cbt|ft|oas|soat|agent|imt)-[\w-]{20}[\w-]*(?:\.[a-z\d]{2}\.[a-z\d]{9})?/,
  ),
  token('anthropic-key', 'sk-ant-', generated(/sk-ant-/, 20)),
  token('openai-key', 'sk-', generated(/sk-(?!ecdsa-|ssh-)/, 20)),
  token('aws-key-id', 'akia asia abia acca', /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/),
  token('google-api-key', 'aiza', /AIza[\w-]{30}[\w-]*/),
  token('google-oauth', 'ya29. gocspx- 1//0', /(?:ya29\.(?:[a-z]\.)?|GOCSPX-|1\/\/0)[\w-]{20}[\w-]*/),
  token('slack-token', 'xox xapp-', /(?:xox[abcdeoprs](?:\.xox[bp])?|xapp)-\d[\w-]{9}[\w-]*/),
  token('stripe-key', 'sk_live_ sk_test_ rk_live_ rk_test_', /[sr]k_(?:live|test)_[A-Za-z\d]{16}\w*/),
  token('stripe-key', 'whsec_', /whsec_[A-Za-z\d+/]{24}[A-Za-z\d+/=]*/),
  token('npm-token', 'npm_', /npm_[A-Za-z\d]{36}\w*/),
  token('pypi-token', 'pypi-', /pypi-Ag[\w-]{30}[\w-]*/),
  token('rubygems-key', 'rubygems_', /rubygems_[a-f\d]{48}/),
  token('nuget-key', 'oy2', /oy2[a-z\d]{43}(?![\w+/=])/),
  token('hugging-face-token', 'hf_', /hf_[A-Za-z\d]{30}\w*/),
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
  // Only at the start of a run, or after a diff's minus sign: `eyJ-eyJ-…` would otherwise be read again at each `eyJ`.
  token(
    'jwt',
    'eyj',
    /(?<![\w-][_-])eyJ[\w-]{8}[\w-]*\.(?:[\w-]{2}[\w-]*|(?=\.[\w-]{16}))\.[\w-]*(?:\.[\w-]{16}[\w-]*\.[\w-]+)?/,
  ),

  // These are recognised by their middle, or by the address in front of them.
  patternRule('telegram-token', [':aa'], /(?<=(?<!\d)(?=(\d{8,10}:AA[\w-]{32,34})(?![\w-]))\d{8,10})/),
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
