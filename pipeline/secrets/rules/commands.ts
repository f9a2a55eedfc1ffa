// Passwords that only a command or a statement identifies: `-p` is a password to mysql, and a port to ssh.
import { patternRule, type Rule } from './rule.js';
import { COMMAND_START, commandRule, WORD } from './shell.js';
import { isLiteral } from './values.js';

const afterCommand = commandRule('password');

/** A word that is not an option, and the space after it. */
const OPERAND = /[^\s;|&-][^\s;|&]{0,127} /.source;
const HTPASSWD_OPTIONS = /(?:-\w{0,4}C \d{1,2} |-\w{0,4}[a-zB] ){1,4}/.source;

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
    'login ',
    /(?<=\b(?:docker|podman|buildah|skopeo|nerdctl|oras|crane|registry|az|acr|oc|cf|argocd|fly|ibmcloud|cosign) )login/,
    `-p[ =]?${WORD}`,
  ),
  afterCommand('mongo', /mongo(?:sh|dump|restore|export|import)?/, `-p ?(?!\\d{1,5}:\\d|ort\\b)${WORD}`),
  afterCommand('az sql,az postgres,az mysql,nuget add', /az (?:sql|postgres|mysql)|nuget add source/, `-p ${WORD}`),
  afterCommand('keytool', /keytool/, `-new ${WORD}`),
  afterCommand('signtool', /signtool(?:\.exe)?/, `/p ${WORD}`),
  afterCommand('cqlsh,cypher-shell,twine ,couchbase-cli', /cqlsh|cypher-shell|twine|couchbase-cli/, `-p ${WORD}`),
  afterCommand(
    'redis-cli,valkey-cli',
    /(?:redis|valkey)-cli/,
    `(?:-a|AUTH(?: \\w{1,64}(?= [^\\s|;&>]))?|requirepass) ${WORD}`,
  ),
  afterCommand('sqlcmd,mosquitto_,bcp ,isql ,ipmitool', /sqlcmd|mosquitto_[ps]ub|bcp|isql|ipmitool/, `-P ?${WORD}`),
  afterCommand('mysqladmin', /mysqladmin/, `password ${WORD}`),
  afterCommand(
    'sqlplus,sqlldr,expdp,impdp,rman ',
    /(?:sqlplus|sqlldr|expdp|impdp|rman)(?:\.exe)?/,
    /(?<!@\S{0,200} )(?:userid=)?["']?[A-Za-z][\w$#]{0,63}\/(?:\\?"([^"\n]{1,128}?)\\?"|([^\s"'@/;|\\]{1,128})(?<!\.sql)(?![^\s"'@;|]))/
      .source,
  ),
  afterCommand('smbclient,rpcclient', /smbclient|rpcclient/, `-U ?["']?[^\\s%]{1,64}%([^\\s"';|]{1,256})`),
  afterCommand('lftp ', /lftp/, `-u ["']?[^\\s,]{1,64},([^\\s"';|]{1,256})`),
  afterCommand('net use ', /net use/, `/user:\\S{1,128} (?!/)${WORD}`),
  afterCommand('add-generic-,add-internet-', /add-(?:generic|internet)-password/, `-w ${WORD}`),
  afterCommand('keychain ', /(?<=create-|unlock-)keychain/, `-p ${WORD}`),
  afterCommand('openssl enc,openssl aes', /openssl (?:enc|aes[\w-]{1,12})/, `-[kK] ${WORD}`),
  afterCommand('nuget ', /nuget push/, `-k ${WORD}`),
  afterCommand('ssh-keygen', /ssh-keygen/, `-N ${WORD}`),
  afterCommand('7z a,7z x,7z e,rar a,rar x', /(?:7z|rar)(?= [axe] )/, `-p${WORD}`),
  afterCommand('ldap', /ldap(?:search|add|modify|delete|whoami|passwd)/, `-w ${WORD}`),
  afterCommand('unzip ,zip ', /(?:un)?zip/, `-P ${WORD}`),
  // With `-n` there is no file in front of the user.
  afterCommand(
    'htpasswd',
    /htpasswd(?= (?:-\w{1,5} (?:\d{1,2} )?){0,3}-\w{0,4}b)/,
    `(?<=htpasswd )(?:(?=(?:-\\w{1,5} (?:\\d{1,2} )?){0,3}-\\w{0,4}n)${HTPASSWD_OPTIONS}|${HTPASSWD_OPTIONS}${OPERAND})${OPERAND}${WORD}`,
  ),
  // The password comes last, or after the user.
  patternRule(
    'password',
    ['rabbitmqctl ', 'cf auth ', 'net user ', 'mosquitto_passwd ', 'openssl passwd ', 'mc alias '],
    new RegExp(
      `${COMMAND_START}(?:rabbitmqctl (?:add_user|change_password|authenticate_user) ${OPERAND}|(?:cf auth|net user) ${OPERAND}(?!/)|mosquitto_passwd (?:-c )?-b (?:-c )?${OPERAND}${OPERAND}|openssl passwd (?:-salt ${OPERAND}|-\\w{1,5} ){1,3}|mc alias set (?:${OPERAND}){3})${WORD}`,
    ),
    isLiteral,
  ),
  patternRule('password', ['sshpass '], new RegExp(`sshpass (?:-v |-P \\S{1,40} )?-p ?${WORD}`), isLiteral),
  patternRule('password', ['pass:'], /(?<= -(?:key)?pass(?:in|out|word)? ["']?)pass:([^\s'"`;|]{1,256})/, isLiteral),
  patternRule(
    'password',
    ['echo '],
    new RegExp(
      `echo (?:-n )?${WORD} ?\\| ?(?:sudo -S|chpasswd|sudo chpasswd|(?:sudo )?passwd --stdin|[^\\n|;]{1,200} --password-stdin)`,
    ),
    isLiteral,
  ),
  patternRule(
    'password',
    ['identified '],
    /(?<=(?:['`]|\b(?:user|role|to|exists) \S{1,128})\s{1,40}|(?:^|\n)[\s+-]{0,40})identified (?:with \w{1,40} )?by (?:password )?(?:\\?'([^'\n]{1,256}?)\\?'|\\{0,7}"([^"\n]{1,256}?)\\{0,7}"|(?<=(?:user|to) [\w#]{1,64}\s{1,40}identified by )([\w$#]{1,64})(?=;|$|\r?\n| (?:default|account|quota|using|replace|container|profile)\b))/i,
    isLiteral,
  ),
  patternRule(
    'password',
    ['set password'],
    /set password (?:for \S{1,128} )?= ?(?:password\()?'([^'\n]{1,256})'/i,
    isLiteral,
  ),
  // Oracle's `CONNECT` and SQLcl, MongoDB's shell, and commands given as a list of arguments.
  patternRule(
    'password',
    ['connect ', 'conn ', 'sql '],
    /(?<=(?:^|[\n>])[ +-]{0,8})(?:conn(?:ect)?|sql) \w{1,64}\/([^\s"'@/]{1,128})@/i,
    isLiteral,
  ),
  patternRule('password', ['db.auth('], /db\.auth\(["'][^"'\n]{1,64}["'], ?["']([^"'\n]{1,256})["']/, isLiteral),
  patternRule(
    'password',
    ['mysql', 'sshpass'],
    /(?<=["'])(?:mysql\w{0,10}["'],(?:\s{0,40}["'][^"'\n]{0,80}["'],){0,10}?\s{0,40}["']-p|sshpass["'], ?["']-p["'], ?["'])([^"'\n]{1,256})["']/,
    isLiteral,
  ),
  // Calls that take a user and then a password.
  patternRule(
    'password',
    [
      'login(',
      'signin(',
      'sign_in(',
      'authenticate(',
      'auth(',
      'auth=(',
      'credential(',
      'credentials(',
      'password(',
      'authentication(',
      'authenticationtoken(',
      'getconnection(',
    ],
    /(?:log_?in|sign_?in|authenticate|(?<=basic_?|digest)auth|auth=|(?<=network|password|plain|basic)credentials?|(?<=(?:email|user(?:name)?)and)password|(?<=password)authentication(?:token)?|getconnection(?=\([^,\n]{1,200},[^,\n]{1,80},))\((?:(?<=connection\()[^,\n]{1,200}, ?)?(?:"[^"\s]{1,80}"|'[^'\s]{1,80}'|[\w.]{0,40}(?:user(?:name)?|email)), ?(?:"([^"\s]{3,256})"|'([^'\s]{3,256})')(?=[),.])/i,
    isLiteral,
  ),
  // .netrc, on one line or several.
  patternRule(
    'password',
    ['password ', 'password\t'],
    /(?<=(?:machine[ \t]{1,8}\S{1,128}|default)(?:\s|\\n)[\s+-]{0,16}login[ \t]{1,8}\S{1,128}(?:\s|\\n)[\s+-]{0,16}|machine (?:localhost|[\w-]{1,64}\.[\w.-]{1,128})\s[\s+-]{0,16})password[ \t]{1,8}([^\s"'\\]{1,512})(?=$|[\r\n"'\\]| +(?:machine|login|account|>|$|\r?\n))/,
    isLiteral,
  ),
];
