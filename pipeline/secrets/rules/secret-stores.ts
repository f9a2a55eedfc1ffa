// Commands that put a value in a store of secrets. The command says that the value is secret, whatever its name.
import { isPublicName } from './names.js';
import { type Finding, matchAt, patternRule, type Rule, secretRange } from './rule.js';
import { ARGUMENTS, COMMAND_START, commandRule, WORD } from './shell.js';
import { isLiteral, mixesLettersAndDigits } from './values.js';

/** `@file` reads the value from a file, and a JSON object has names of its own to go by. */
const isValue = (word: string): boolean => isLiteral(word) && !/^(?:@|\{\\*")/.test(word);
const afterCommand = commandRule('secret', isValue);
/** For a word that only its position identifies: it may be the next word of a sentence about the command. */
const afterCommandByPosition = commandRule('secret', (word) => isValue(word) && mixesLettersAndDigits(word));

const NAME = /(?!(?:to|for|and|or|is|in|with|command) )["']?[\w:./-]{1,128}["']?/.source;
const OPTIONS = /(?:(?:-p|--project|--id|-s|--stack) \S{1,200} |--(?:secret|path) ){0,3}/.source;

/** Commands that read the secret from their standard input. */
const READS_SECRET =
  /(?:secrets? (?:set|put|create|versions add)|env add|secrets:set|pass insert|secret-tool store|vault (?:login|kv put)|--with-(?:api-key|token)|--(?:token|key)-stdin)\b/
    .source;

const PAIRS = {
  command: new RegExp(
    `${COMMAND_START}(?:create secret|secrets (?:set|create)|vault (?:kv (?:put|patch)|write secret/\\S{1,128}))(?= )`,
    'y',
  ),
  next: new RegExp(
    `${ARGUMENTS}(?:--from-literal=| )(?:"[\\w.-]{1,64}=([^"\\n]{1,4096})"|'[\\w.-]{1,64}=([^'\\n]{1,4096})'|\\w[\\w.-]{0,63}=${WORD})`,
    'dy',
  ),
  name: /(?<=([\w.-]{1,64})=[\\"']{0,8})/y,
  option: /(?<=--(?:from-(?:env-)?file|labels?|annotations?|tags)[ =]["']?[\w.-]{1,64}=)/y,
};
const MAX_PAIRS = 32;

/** `kubectl create secret generic db --from-literal=a=…`, `vault kv put secret/db a=… b=…`, `fly secrets set A=…` */
function findPairs(text: string, at: number): Finding[] {
  const findings: Finding[] = [];
  let match = matchAt(PAIRS.command, text, at);
  for (let count = 0; match && count < MAX_PAIRS; count++) {
    match = matchAt(PAIRS.next, text, match.index + match[0].length);
    const [start, end] = secretRange(match) ?? [0, 0];
    const name = matchAt(PAIRS.name, text, start)?.[1];
    if (!name || isPublicName(name) || matchAt(PAIRS.option, text, start)) continue;
    if (isValue(text.slice(start, end))) findings.push({ kind: 'secret', start, end });
  }
  return findings;
}

export const secretStoreRules: readonly Rule[] = [
  afterCommand('secret set', /secret set/, `(?:--body[ =]|-b ?|--value[ =])${WORD}`),
  afterCommand('secretsmanager', /secretsmanager/, `--secret-string[ =]${WORD}`),
  afterCommand('put-parameter', new RegExp(`put-parameter(?=${ARGUMENTS}SecureString)`), `--value[ =]${WORD}`),
  afterCommand('securestring', /SecureString(?<=ConvertTo-SecureString)/, `(?<=String )(?=["'])${WORD}`),
  afterCommand('encrypt_string', /encrypt_string/, `(?<!--[\\w-]{1,24} )(?=["'])${WORD}`),
  patternRule(
    'secret',
    ['user-secrets ', 'doppler secrets set', 'pulumi config set'],
    new RegExp(
      `(?:user-secrets ${OPTIONS}set|doppler secrets set|pulumi config set(?=${ARGUMENTS} --secret)) ${OPTIONS}(?!-)${NAME} ${WORD}`,
    ),
    isValue,
  ),
  afterCommandByPosition(
    'vault login,operator unseal,authtoken,wandb login,cargo login,snyk auth',
    /(?:vault|wandb|cargo) login|snyk auth|operator unseal|authtoken/,
    `(?<=(?:login|auth|unseal|authtoken)(?: -\\S{1,80}){0,3} )(?![\\w-]{1,16}=[^=])${WORD}`,
  ),
  patternRule(
    'secret',
    ['echo ', 'printf '],
    new RegExp(`(?:echo (?:-n )?|printf (?:["']?%s["']? )?)${WORD} ?\\|${ARGUMENTS}${READS_SECRET}`),
    isValue,
  ),
  patternRule(
    'secret',
    ['<<<'],
    new RegExp(`<<<(?<=(?:${READS_SECRET}|--password-stdin|sudo -S)[^\\n|;&]{1,200}) ?${WORD}`),
    isValue,
  ),
  {
    triggers: ['create secret', 'secrets set', 'secrets create', 'vault kv', 'vault write'],
    definition: Object.values(PAIRS),
    find: findPairs,
  },
];
