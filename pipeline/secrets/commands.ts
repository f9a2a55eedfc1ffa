// Passwords that only a command or a statement identifies: `-p` is a password to mysql, and a port to ssh.
import { patternRule, type Rule } from './rule.js';
import { isLiteral } from './values.js';

/** One shell word. The groups leave its quotes out. */
const WORD = /(?:'([^'\n]{1,256})'|\\{0,7}"([^"\n]{1,256}?)\\{0,7}"|([^\s'"`;|&<>\\-][^\s'"`;|\\]{0,255}))/.source;

/** The rest of one command, across continued lines. */
const ARGUMENTS = /(?:[^\n|;&]|\\\r?\n){0,400}?/.source;

/** The secret is the first group of `argument`, which must follow the command with nothing but arguments between. */
function afterCommand(triggers: string, command: RegExp, argument: string): Rule {
  const pattern = new RegExp(`(?:(?<!\\w)|(?<=\\\\n))(?:${command.source})(?= )${ARGUMENTS} ${argument}`);
  return patternRule('password', triggers.split(','), pattern, isLiteral);
}

const USER_AND_PASSWORD =
  /(?:'[^'\s:]{0,128}:([^'\n]{1,256})'|\\{0,7}"[^"\s:]{0,128}:([^"\n]{1,256}?)\\{0,7}"|[^\s'":]{0,128}:([^\s'"`;|\\]{1,256}))/
    .source;

export const commandRules: readonly Rule[] = [
  afterCommand(
    'mysql,mariadb',
    /(?:mysql|mariadb)[a-z-]{0,10}(?:\.exe)?/,
    `-p(?![\\d.:]{1,24}:\\d|r(?:int|une))${WORD}`,
  ),
  afterCommand('curl', /curl(?:\.exe)?/, `(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])${USER_AND_PASSWORD}`),
  afterCommand(
    'curl',
    /curl(?:\.exe)?/,
    `-b ['"]?([\\w.-]{1,64}=[^'"\\s]{6,4096}(?: [\\w.-]{1,64}=[^'"\\s]{1,4096}){0,64})`,
  ),
  afterCommand('http ,https ', /https?/, `(?:-a|--auth)[ =]${USER_AND_PASSWORD}`),
  afterCommand(
    'docker ,podman ,helm ,az login,oc login,cf login',
    /(?:docker|podman|helm registry|az|oc|cf) login/,
    `-p[ =]?${WORD}`,
  ),
  afterCommand('mongo', /mongo(?:sh|dump|restore|export|import)?/, `-p (?!\\d{1,5}:\\d)${WORD}`),
  afterCommand('redis-cli', /redis-cli/, `-a ${WORD}`),
  afterCommand('sqlcmd,mosquitto_', /sqlcmd|mosquitto_[ps]ub/, `-P ?${WORD}`),
  afterCommand('ldap', /ldap(?:search|add|modify|delete|whoami|passwd)/, `-w ${WORD}`),
  afterCommand('unzip ,zip ', /(?:un)?zip/, `-P ${WORD}`),
  afterCommand('htpasswd', /htpasswd/, `-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:[^\\s;|&]{1,128} ){1,2}${WORD}`),
  patternRule('password', ['sshpass '], new RegExp(`sshpass (?:-v )?-p ?${WORD}`), isLiteral),
  patternRule('password', ['pass:'], /(?<= -pass(?:in|out|word)? ["']?)pass:([^\s'"`;|]{1,256})/, isLiteral),
  patternRule(
    'password',
    ['echo '],
    new RegExp(`echo (?:-n )?${WORD} ?\\| ?(?:sudo -S|chpasswd|sudo chpasswd|[^\\n|;]{1,200} --password-stdin)`),
    isLiteral,
  ),
  patternRule(
    'password',
    ['identified '],
    /(?<=(?:['`]|\b(?:user|role|to) \S{1,128})\s{1,40}|(?:^|\n)[\s+-]{0,40})identified (?:with \w{1,40} )?by (?:password )?(?:\\?'([^'\n]{1,256}?)\\?'|\\{0,7}"([^"\n]{1,256}?)\\{0,7}"|(?<=user \w{1,64} identified by )([\w$#]{1,64})(?=;))/i,
    isLiteral,
  ),
  // .netrc, on one line or several.
  patternRule(
    'password',
    ['password ', 'password\t'],
    /(?<=(?:machine[ \t]{1,8}\S{1,128}|default)(?:\s|\\n)[\s+-]{0,16}login[ \t]{1,8}\S{1,128}(?:\s|\\n)[\s+-]{0,16}|machine [\w-]{1,64}\.[\w.-]{1,128}\s[\s+-]{0,16})password[ \t]{1,8}([^\s"'\\]{1,512})(?=$|[\r\n"'\\]| +(?:machine|login|account|>))/,
    isLiteral,
  ),
];
