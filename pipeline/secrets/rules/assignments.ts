// A secret that is known only by the name it is given. This file recognises the syntax between name and value.
import { assignedValueSources, type Place, readAssignedValue } from './assigned-value.js';
import { REST_OF_BLOCK } from './blocks.js';
import { classifyName, nameSources } from './names.js';
import { type Finding, matchAt, type Rule } from './rule.js';

interface Syntax {
  /** From the end of the name to the start of the value. */
  readonly link: RegExp;
  /** A look-behind, matched at the start of the name. */
  readonly before?: RegExp;
  readonly name?: RegExp;
  readonly place: Place;
  /** The syntax rules out the everyday meanings of `token` and `pwd`. */
  readonly settlesName?: RegExp;
  readonly bare?: RegExp;
}

const FLAG = /(?<=(?:^|[\s"'`[(=])--|[\s"']-D|[\s"']-P|\S {1,8}-)/y;
const FLAG_IN_COMMAND = new RegExp(`(?<!\\b(?:[Tt]he|and|or|[Uu]se|with|config set) --?)${FLAG.source}`, 'y');
const LINE_START = /(?<=(?:^|\n|\\n)[+-]?[ \t]{0,80}(?:[-#] ?|\d{1,6}[\t:] {0,80})?)(?!self\.|this\.)/y;
const ENVIRONMENT = /^[A-Z][A-Z\d_]*$/;
const TOKEN = /token$/i;

/** Markdown's or HTML's end of emphasis or of a code span. */
const MARKUP = /(?:[*_`]{1,3}|<\/(?:b|strong|em|code)>)/.source;
/** A few more fields of the same YAML mapping or JSON object. */
const YAML_FIELDS = /(?:[ +-]{1,80}(?:type|description|required|noecho|secret|[a-z]+length): [^\n]{0,200}\n){0,6}/
  .source;
const JSON_FIELDS = /(?:"\w{1,20}": ?(?:"[^"\n]{0,200}"|\w{1,10}),[\s+-]{0,80}){0,4}/.source;

/** The first that fits is used. */
const SYNTAXES: readonly Syntax[] = [
  // Flags and system properties. In help texts an upper-case word, or one after several spaces, is a description.
  { before: FLAG, link: /=(?![A-Z_]+(?:[\s\]]|$))/y, place: 'data', settlesName: /token$|^pass$/i },
  {
    before: FLAG_IN_COMMAND,
    link: / (?![A-Z_]+(?:[\s\],]|$)|(?:flags?|options?|arguments?|parameters?|switch|is|and|or|to|for|with|in|if|on|was|the|as|instead|when|via|from)\b)/y,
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
  // Environment variables, also in a Dockerfile and in `config set` commands.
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
    before: /(?<=\b(?:variable|output) ")/y,
    link: new RegExp(`" \\{${REST_OF_BLOCK}\\b(?:default|value) *= *`, 'y'),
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
    link: new RegExp(`(?: \\([\\w -]{1,30}\\))?(?:${MARKUP} ?[:=]|:${MARKUP})[ \\t]{1,8}(?:<code>)?`, 'y'),
    place: 'label',
  },
  {
    before: /(?<=\| ?[*_`]{0,3}(?:\w{1,20} ){0,3})/y,
    link: /:?[*_`]{0,3} {0,40}\| {0,40}(?=[^|\n]{1,400}\|)/y,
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
    before: /(?<=(?:put|set|define|env|get|default|property|header|add|append)\( ?["'])/iy,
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

const PATTERNS = {
  /** Most triggers in ordinary code are one of these words. Declining them first saves splitting the name. */
  everyday:
    /key(?:s(?!tr)|of|word)|token[si](?!tring)|pass(?:e[ds]|ing)|(?<![\w.-]|(?:api|secret|access|license|signing|encryption|master) )key(?![\w-])/iy,
  /** The rest of the name, provided that something follows which could start a link. */
  tail: /\w{0,40}(?:-(?:key|data|base)){0,2}(?=[=:>(<[?!*&\\"'`|,\])]|\s)/iy,
  head: /(?<=([\w.-]{0,80}))/y,
  /** What `head` took that belongs to an escape, a colour code, a flag or a diff. */
  lead: /(?<=\\)(?:[nrt]|u0026)[.-]{0,3}|(?<=\[[\d;]{0,12})\d{1,3}m|(?<=[ "'])-[DP](?!ass|wd)|[.-]{1,8}/y,
  spacedKey: /(?<=\b(?:api|secret|access|license|signing|encryption|master) )key/iy,
};

function findAssignment(text: string, at: number): Finding | undefined {
  if (matchAt(PATTERNS.everyday, text, at)) return undefined;
  const tail = matchAt(PATTERNS.tail, text, at + 1)?.[0];
  if (tail === undefined) return undefined;
  const end = at + 1 + tail.length;
  const head = at - (matchAt(PATTERNS.head, text, at)?.[1]?.length ?? 0);
  const start = Math.min(at, head + (matchAt(PATTERNS.lead, text, head)?.[0].length ?? 0));

  const name = text.slice(start, end);
  const secret = classifyName(start === at && matchAt(PATTERNS.spacedKey, text, at) ? `api ${name}` : name);
  if (!secret) return undefined;

  for (const syntax of SYNTAXES) {
    const link = matchAt(syntax.link, text, end);
    if (!link || syntax.name?.test(name) === false) continue;
    if (syntax.before && !matchAt(syntax.before, text, start)) continue;
    const isCertain = secret.isCertain || syntax.settlesName?.test(name) === true;
    const assignment = { name, secret: { kind: secret.kind, isCertain }, place: syntax.place, bare: syntax.bare };
    return readAssignedValue(text, end + link[0].length, assignment);
  }
  return undefined;
}

export const assignmentRule: Rule = {
  triggers: ['pass', 'pwd', '_pw', 'tpw', 'dpw', 'secret', 'token', 'key', 'credential', '_pat='],
  sources: [
    ...SYNTAXES.flatMap((syntax) => Object.entries(syntax).map(String)),
    ...Object.values(PATTERNS),
    ...nameSources,
    ...assignedValueSources,
  ],
  find: findAssignment,
};
