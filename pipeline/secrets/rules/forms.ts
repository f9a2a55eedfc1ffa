// A password that is put into a page's field: by markup or a script, or as a browser tool reports it.
import { FOREIGN_PASSWORD } from './prose.js';
import { type Finding, matchAt, type Rule, secretRange } from './rule.js';
import { WORD } from './shell.js';
import { isWholePlaceholder } from './values.js';

/** A string literal. The groups leave its quotes out. */
const STRING = /(?:"((?:[^"\\\n]|\\.){1,256})"|'((?:[^'\\\n]|\\.){1,256})'|`([^`\n]{1,256})`)/.source;

const PATTERNS = {
  secretField: new RegExp(
    `pass(?:word|phrase|code|wd)|(?<![a-z])(?:pass|pwd?|pin)(?![a-z])|secret(?![a-z])|api[ _-]?key|(?:access|auth|api)[ _-]?token|${FOREIGN_PASSWORD}`,
    'i',
  ),
  /** Such as "Email field of the password form". */
  otherField:
    /^\W*(?:the )?(?:e-?mail|user ?name|search)(?: address)? (?:field|input|box|textbox)|password[ _-]?(?:hint|length)/i,
  tag: /^(?:<|&lt;)[a-z](?:(?!&gt;)[^<>"']|(?<==)>|"[^"]*"|'[^']*')*/i,
  passwordType: /\stype ?= ?["']?password\b/i,
  valueAttribute: /\s(?:default)?value ?= ?(?:\{?"([^"]+)"|\{?'([^']+)'|([^\s"'{\\]+?)(?=\/?$|\s))/di,
  /** The verb of `page.fill('#password', '…')`, whose first argument finds the field. */
  targetAndText: new RegExp(
    `(?:\\w+\\(|fill_in )((?:"[^"\\n]{0,120}"|'[^'\\n]{0,120}'|\\([^()\\n]{0,120}\\)|[^\\n,;()"'\\\\]){1,80}), ?(?:with: |\\{ ?target: \\{ ?value: )?${STRING}`,
    'dy',
  ),
  /** The verb of `getByLabel('Password').fill('…')`, and the chain that leads to it. */
  text: new RegExp(`(?:\\w+\\(|value ?= ?)${STRING}`, 'dy'),
  chain: /(?<=([^\n;]{1,160}(?:\n[ \t+-]{0,40}\.[^\n;]{0,80}){0,2}?)(?:\n[ \t+-]{0,40})?\.\w{0,12})/y,
  command: new RegExp(
    `(?<=(?:browser|playwright-cli)[^\\n;|&]{0,80} )\\w+ ("[^"\\n]{1,120}"|'[^'\\n]{1,120}'|\\S{1,120}) ${WORD}`,
    'dy',
  ),
  /** A line of an accessibility snapshot, in Playwright's notation or in that of Chrome's tools. */
  snapshot:
    /textbox ("[^"\n]{1,120}")(?:(?: \[[^\]\n]{1,40}\]){0,6}: ([^\r\n]{1,256})|[\w =]{0,80} value="([^\r\n]{1,256})")/dy,
  instruction: new RegExp(`(?<=\\b(?:[Tt]ype|[Ee]nter|[Ff]ill in) ${STRING} in(?:to)? )the password`, 'dy'),
};

/** Whether a label, a selector or a description is that of a field for a secret. */
export function isSecretField(label: string): boolean {
  return PATTERNS.secretField.test(label) && !PATTERNS.otherField.test(label);
}

function password(text: string, range: readonly [number, number] | undefined, offset = 0): Finding | undefined {
  if (!range) return undefined;
  const [start, end] = [offset + range[0], offset + range[1]];
  return isWholePlaceholder(text.slice(start, end)) ? undefined : { kind: 'password', start, end };
}

/** For a pattern whose first group is the field, and whose next is the value. */
function fieldAndValue(pattern: RegExp, text: string, at: number): Finding | undefined {
  const match = matchAt(pattern, text, at);
  return match && isSecretField(match[1] ?? '') ? password(text, match.indices?.slice(2).find(Boolean)) : undefined;
}

function findInTag(text: string, at: number): Finding | undefined {
  const tag = PATTERNS.tag.exec(text.slice(at, at + 1000))?.[0] ?? '';
  return PATTERNS.passwordType.test(tag)
    ? password(text, secretRange(PATTERNS.valueAttribute.exec(tag)), at)
    : undefined;
}

/** A component can have any name, so its tag is found from the attribute. */
function findAroundType(text: string, at: number): Finding | undefined {
  const from = Math.max(0, at - 500);
  const start = Math.max(...['<', '&lt;'].map((opening) => text.slice(from, at).lastIndexOf(opening)));
  return start < 0 ? undefined : findInTag(text, from + start);
}

/** The expression that some code ends in: `form.field('a')` of `if (passwordOk) form.field('a')`. */
function receiverOf(code: string): string {
  const line = code.replace(/\s*\n[ \t+-]*/g, '');
  let start = line.length;
  for (let depth = 0; start > 0; start--) {
    const char = line.charAt(start - 1);
    if (char === ')' || char === ']') depth++;
    else if (depth === 0 && /[\s([{},=:&|]/.test(char)) break;
    else if (char === '(' || char === '[') depth--;
  }
  return line.slice(start);
}

function findInScript(text: string, at: number): Finding | undefined {
  const inArguments = fieldAndValue(PATTERNS.targetAndText, text, at);
  const typed = inArguments ? null : matchAt(PATTERNS.text, text, at);
  // With a second string, the first one finds the field.
  if (!typed || /^, ?["'`\w]/.test(text.slice(at + typed[0].length, at + typed[0].length + 3))) return inArguments;
  const field = receiverOf(matchAt(PATTERNS.chain, text, at)?.[1] ?? '');
  return isSecretField(field) ? password(text, secretRange(typed)) : undefined;
}

const definition = Object.values(PATTERNS);
const VERBS = ['fill(', 'fill_in ', 'fillasync(', 'sendkeys(', 'send_keys(', 'setvalue(', 'sequentially(', 'typetext('];
/** These are everyday words, and count only as members. */
const MEMBERS = ['.type(', '.change(', '.val(', '.value = ', '.value="', ".value='"];

export const formRules: readonly Rule[] = [
  { triggers: ['<input'], definition, find: findInTag },
  { triggers: ['type="password', "type='password"], definition, find: findAroundType },
  { triggers: VERBS, definition, find: findInScript },
  { triggers: MEMBERS, definition, find: (text, at) => findInScript(text, at + 1) },
  { triggers: ['fill '], definition, find: (text, at) => fieldAndValue(PATTERNS.command, text, at) },
  { triggers: ['textbox '], definition, find: (text, at) => fieldAndValue(PATTERNS.snapshot, text, at) },
  {
    triggers: ['the password'],
    definition,
    find: (text, at) => password(text, secretRange(matchAt(PATTERNS.instruction, text, at))),
  },
];
