// The ways in which a value is given to a name, in the languages, formats and shells that agents work with.
import type { Place } from './assigned-value.js';
import { REST_OF_BLOCK } from './blocks.js';

interface Syntax {
  /** From the end of the name to the start of the value. */
  readonly link: RegExp;
  /** A look-behind, matched at the start of the name. */
  readonly before?: RegExp;
  /** The syntax counts only for these names. */
  readonly name?: RegExp;
  readonly place: Place;
  /** Names such as `token` and `pwd` that, in this syntax, cannot have their everyday meaning. */
  readonly settlesName?: RegExp;
  /** Reads a value without quotes, where the syntax ends one sooner than a space does. */
  readonly bare?: RegExp;
}

const FLAG = /(?<=(?:^|[\s"'`[(=])--|[\s"']-D|[\s"']-P|\S {1,8}-)/y;
const FLAG_IN_COMMAND = new RegExp(`(?<!\\b(?:[Tt]he|and|or|[Uu]se|with|config set) --?)${FLAG.source}`, 'y');
const LINE_START = /(?<=(?:^|\n|\\n)[+-]?[ \t]{0,80}(?:[-#] ?|\d{1,6}[\t:] {0,80})?)(?!self\.|this\.)/y;
const ENVIRONMENT = /^[A-Z][A-Z\d_]*$/;
const TOKEN = /token$/i;

/** Markdown's or HTML's end of emphasis or of a code span. */
const MARKUP = /(?:[*_`]{1,3}|<\/(?:b|strong|em|code)>)/.source;
/** A code span or a fenced block on the next line. */
const CODE_BELOW = /(?:\r?\n[ +-]{0,8}){1,2}(?:```\w{0,10}\r?\n[ +-]{0,8}|(?=`))/.source;
/** A few more fields of the same YAML mapping or JSON object. */
const YAML_FIELDS = /(?:[ +-]{1,80}(?:type|description|required|noecho|secret|[a-z]+length): [^\n]{0,200}\n){0,6}/
  .source;
const JSON_FIELDS = /(?:"\w{1,20}": ?(?:"[^"\n]{0,200}"|\w{1,10}),[\s+-]{0,80}){0,4}/.source;

/** The first that fits is used. */
export const SYNTAXES: readonly Syntax[] = [
  // Flags and system properties. In help texts an upper-case word, or one after several spaces, is a description.
  { before: FLAG, link: /=(?![A-Z_]+(?:[\s\]]|$))/y, place: 'data', settlesName: /token$|^pass$/i },
  {
    before: FLAG_IN_COMMAND,
    link: / (?![A-Z_]+(?:[\s\],]|$)|(?:flags?|options?|arguments?|parameters?|switch|is|and|or|to|for|with|in|if|on|was|the|as|instead|when|via|from|requires|needs|must|expects)\b)/y,
    place: 'data',
    settlesName: /token$|^pass$/i,
  },
  // The same in a list of arguments.
  {
    before: /(?<=["']--)/y,
    link: /["'],\s{0,40}(?=["'](?!-|\w{1,40}["']:))/y,
    place: 'data',
    settlesName: /token$|^pass$/i,
  },
  {
    before:
      /(?<= (?:--(?:set|set-string|from-literal|data|data-raw|data-urlencode|form|env|conf|extra-vars)[= ]|-(?:[deF]|var) )["']?)/y,
    link: /=/y,
    place: 'data',
    settlesName: /token$|_(?:pass|pw)$/i,
  },
  { before: /(?<=vault login )/y, link: /=/y, place: 'data', settlesName: TOKEN },
  // Query strings and form bodies, then connection strings.
  {
    before: /(?<=[^\s&][?&]|&amp;|\\u0026)/y,
    link: /=/y,
    place: 'data',
    settlesName: /^(?:\w*_)?(?:token|pwd|pass)$/,
    bare: /[^\s"'`&#<>]*/y,
  },
  {
    before: /(?<=\w=[^\s;]{1,80}; ?|:\d{2,5};)/y,
    name: /^(?:password|pwd|Password|Pwd|PWD)$/,
    link: /=(?!\/)/y,
    place: 'data',
    settlesName: /./,
    bare: /[^\s"'`;]*/y,
  },
  { before: /(?<=\b(?:host|dbname|port)=[\w.-]{1,80} (?:user=\w{1,64} )?)/y, link: /=/y, place: 'data' },
  // `${DB_PASSWORD:-fallback}` in a shell, `${db.password:fallback}` in Spring.
  { before: /(?<=\$\{)/y, link: /:[-=]?(?![?+]|\d{1,2}[:}])/y, place: 'data', bare: /[^\s"'`}]*/y },
  // Environment variables: on a line of their own, in a command, in a Dockerfile and in `config set` commands.
  {
    name: ENVIRONMENT,
    before: /(?<=(?:^|\n)(?:[\w./-]{1,120}:)?[+-]?[ \t]{0,80}(?:[-#] ?|\d{1,6}[\t:→|] {0,80})?(?:export )?)/y,
    link: /=(?!= )/y,
    place: 'variable',
    settlesName: /TOKEN$|_(?:PASS|PW)$/,
  },
  {
    name: ENVIRONMENT,
    before: /(?<![(.])/y,
    link: /=(?![=>])/y,
    place: 'data',
    settlesName: /TOKEN$|_(?:PASS|PW)$/,
  },
  {
    before:
      /(?<=\b(?:ENV|setenv|[Ss]etx(?: \/[Mm])?|SETX|set -[gU]?x[gU]?|(?:config|configure|env|secrets|variables?|vars)[ :]set|(?:git|poetry|composer|bundle) config|(?:npm|yarn|pnpm) set)(?: --(?:profile|scope|app) \S{1,64}| --?[a-z-]{1,20}){0,3} ["']?(?:\S{1,120}[:/])?)/y,
    link: /["']? (?:--(?:body|value) )?/y,
    place: 'data',
    settlesName: TOKEN,
  },
  { before: /(?<= \/)/y, name: /^pass(?:word)?$/i, link: /:/y, place: 'data', settlesName: /./ },
  { before: /(?<=wifi connect \S{1,64} )/y, link: / /y, place: 'data' },
  {
    before: /(?<= --(?:name|key)[ =]["']?(?:\S{0,120}\/)?)/y,
    link: /["']? (?:--[\w-]{1,20} \S{1,80} ){0,3}--value[ =]/y,
    place: 'data',
  },
  { name: /^requirepass$/, before: LINE_START, link: / /y, place: 'line' },
  // HTTP headers.
  {
    name: /^(?:x-[\w-]+|private-token|api-key|[\w-]+-subscription-key)$/i,
    link: /: ?(?![A-Za-z]+ [a-z])/y,
    place: 'data',
    settlesName: TOKEN,
  },
  // Blocks named for the secret: Terraform's variables, then parameters and inputs in YAML and in JSON.
  {
    before: /(?<=\b(?:variable|output) "?)/y,
    link: new RegExp(`"? \\{${REST_OF_BLOCK}\\b(?:default|value) *= *`, 'y'),
    place: 'literal',
    settlesName: TOKEN,
  },
  { link: new RegExp(`:\\r?\\n${YAML_FIELDS}[ +-]{1,80}(?:default|value): `, 'iy'), place: 'line' },
  { link: new RegExp(`": ?\\{[\\s+-]{0,80}${JSON_FIELDS}"(?:value|default|defaultValue)": ?`, 'y'), place: 'literal' },
  // XML elements.
  {
    before: /(?<=<(?:\w{1,20}:)?)/y,
    link: /(?: [^<>\n]{1,120})?>(?:\r?\n[+-]?[ \t]{0,80})?(?:<!\[CDATA\[)?(?=[^\s<]{1,2048}(?:(?:\r?\n[\s+-]{0,80})?<\/|\]\]>))/y,
    place: 'data',
    bare: /[^\s<\]]*/y,
  },
  // The name is itself a value: XML attributes, JSON and YAML pairs, property lists.
  {
    before: /(?<=(?:name|key)[\\"']{0,4} {0,16}[:=] ?[\\"']{0,4}(?:[\w:/-]{0,80}[:/])?)/iy,
    link: /[\\"']{1,4},?(?:[\s+-]|\\n){0,80}(?:"?(?!name|key)\w{1,20}"? {0,16}[:=] ?"[^"\n]{0,120}",?[\s+-]{1,80}){0,3}?[\\"']{0,4}(?:\w{1,10}:|parameter)?value[\\"']{0,4} {0,16}[:=] ?(?=[\\"'])/iy,
    place: 'literal',
  },
  {
    before: /(?<=(?:name|key): ["']?)/iy,
    link: new RegExp(`["']?(?:(?:\\r?\\n|\\\\n)${YAML_FIELDS}[ +-]{0,80}|, )(?:parameter)?value: `, 'iy'),
    place: 'data',
    settlesName: /TOKEN$|_(?:PASS|PW)$/,
  },
  {
    before: /(?<=<(?:key|name)>)/y,
    link: /<\/\w{3,4}>[\s+-]{0,80}<(?:string|value)>/y,
    place: 'data',
    bare: /[^\s<]*/y,
  },
  {
    before: /(?<=<(?:entry|property|string|setting|param|parameter|item|variable|option|env) (?:key|name)=")/iy,
    link: /"(?: \w{1,20}="\w{0,40}"){0,3}>(?:[\s+-]{0,80}<value>)?/y,
    place: 'data',
    bare: /[^\s<]*/y,
  },
  // Markdown: a label with emphasis or in a code span, and a row of a table.
  {
    link: new RegExp(
      `(?: \\([\\w -]{1,30}\\))?(?:${MARKUP} ?[:=]|:${MARKUP})(?:${CODE_BELOW}|[ \\t]{1,8}(?:<code>)?)`,
      'y',
    ),
    place: 'label',
    settlesName: /^Token$/,
  },
  // Without a colon it may be a sentence, so the value has to look like a secret.
  {
    link: /(?:\*\*|`)(?: [-–—]| is)? (?!`)(?=\S{1,200}(?:$|\r?\n))|(?:\*\*|`)?(?: [-–—]| is) `/y,
    place: 'code',
    bare: /[^\s`]*/y,
  },
  {
    before: /(?<=(?:^|\n)[+ -]?#{1,6} (?:\w{1,20} ){0,2})/y,
    link: /:?(?:\r?\n[+ -]?){1,2}`?(?=\S{1,200}(?:$|\r?\n))/y,
    place: 'code',
  },
  {
    before: /(?<=\| ?[*_`]{0,3}(?:\w{1,20} ){0,3})/y,
    // In a table, this is a test's result.
    name: /^(?!PASS$)/,
    link: /(?: \([\w -]{1,30}\))?:?[*_`]{0,3} {0,40}\| {0,40}(?=[^|\n]{1,400}\|)/y,
    place: 'label',
    bare: /[^\s"'`|]*/y,
  },
  // Calls: `setPassword("…")`, `put("password", "…")`, `getenv("TOKEN", "…")`.
  {
    name: /(?:^|\.)(?:set|with)[A-Z_]\w*$|\.(?:password|apiKey|secret|clientSecret|token|accessToken)$/,
    link: /\(/y,
    place: 'literal',
  },
  {
    before: /(?<=\.)/y,
    name: /^(?:password|apiKey|secret|clientSecret|token|accessToken)$/,
    link: /\(/y,
    place: 'literal',
  },
  {
    before: /(?<=(?:put|set|define|env|get|default|property|header|add|append|variable)\( ?["'])/iy,
    link: /["'], ?/y,
    place: 'literal',
  },
  // A short name is a password when it follows a user.
  {
    before: /(?<=user(?:name)?["']?: ?[^\s,]{1,80}[,\r\n][\s+-]{0,40}["']?)/iy,
    name: /^(?:pass|pwd)$/i,
    link: /["']?: ?/y,
    place: 'code',
    settlesName: /./,
  },
  // Anywhere else, this is how a test runner reports.
  { name: /^PASS$/, link: /: /y, place: 'literal' },
  { before: /(?<=#define )/y, link: /[ \t]{1,40}/y, place: 'literal' },
  // A fallback for a value that is looked up.
  { link: /["']?[\])]? (?:\|\||\?\?|\?:|or) /y, name: /(?:^|\.)[A-Z][A-Z\d_]*$/, place: 'literal' },
  // Below a section's heading, spaces around the sign do not make it code.
  {
    before:
      /(?<=(?:^|\n)[+ -]?\[[A-Za-z][\w ."-]{0,60}\]\r?\n(?:[+ -]?\t?(?:[\w.-]{1,60} ?=[^\n]{0,200}|[#;][^\n]{0,200}|\r?)\n){0,12}[+ -]?\t?)/y,
    link: / = /y,
    place: 'line',
  },
  // Declarations with a type, and comparisons.
  {
    link: /(?:\??: ?(?:&(?:'static )?)?[A-Za-z][\w.[\]|?]{0,30}| string|\[\d{0,4}\]) = | ?[!=]==? ?(?=.[^"']{4})/y,
    place: 'literal',
  },
  // Properties, INI and YAML. "Password: …" with a capital is a prompt or a message far more often than a key.
  { before: LINE_START, link: /=(?![=>])/y, place: 'line' },
  { before: LINE_START, name: /^(?![A-Z][a-z]+$)/, link: /:[ \t]{1,40}(?:[|>]-?\r?\n[+-]? {1,80})?/y, place: 'line' },
  // Everything else that assigns, except the branch of a conditional, a path, and `file:line`.
  {
    before: /(?<!\? {0,2}["']?|\w\/|case ["'])/y,
    link: /(?:\\{0,7}["']|&quot;)?\]?[ \t]{0,40}(?::=|=>|[?+]?=(?!=)|:(?![:\d]))[ \t]{0,40}(?:(?:\r?\n)[+-]?[ \t]{1,80}(?=["']))?/y,
    place: 'code',
  },
  { link: /["']:(?=\d)| \([\w -]{1,30}\): | is:? (?![`"'][a-z]+[`"'])/y, place: 'code' },
  // SQL's `PASSWORD '…'` and Gradle's `storePassword "…"`.
  { name: /^(?:PASSWORD|\w+Password)$/, link: / (?=\\?["'])/y, place: 'literal' },
  {
    before: /(?<=(?:with|encrypted|login|superuser|createdb|(?:user|role) \S{1,64}) )/iy,
    name: /^password$/i,
    link: / (?=\\?')/y,
    place: 'literal',
  },
];
