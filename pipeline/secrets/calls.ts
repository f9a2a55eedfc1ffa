// Secrets that only the structure of a call gives away. A tool's text has a line for each argument, so the structure is
// read back from it, and a row whose log is gone is treated exactly as one that was just read.
import type { Content } from '../model.js';
import { unescaped } from './json-strings.js';
import { isWholeSecret } from './rules/assigned-value.js';
import { isSecretField } from './rules/forms.js';
import { classifyName, type SecretName } from './rules/names.js';
import { type Finding, secretRange } from './rules/rule.js';
import { WORD } from './rules/shell.js';
import { isJumble, isWholePlaceholder, JUDGED_LENGTH } from './rules/values.js';

type Call = Pick<Content, 'kind' | 'tool' | 'text' | 'output'>;

export interface CallSecrets {
  readonly text: readonly Finding[];
  readonly output: readonly Finding[];
}

const PATTERNS = {
  argument: /^([\w.$@-]{1,80}(?: \w{1,20}){0,2}): (.+)/gm,
  jsonString: /^"(?:[^"\\]|\\.)*"$/,
  typingTool: /fill|type|input|form|browser|playwright|puppeteer|selenium|set_?value|send_?keys/i,
  /** Such a tool, as a script or a proxy for other tools names it. */
  typingCall: /browser_(?:type|fill)|(?:puppeteer|playwright|_)_fill|fill_form/,
  /** An argument on a line of its own, a name or a string with the string that it names, or a brace. */
  part: /^(?:(text|value)|(\w+)(?!: (?:\[?\{|\["))): (.*)|"((?:[^"\\\n]|\\.)*)"?(?:\s*:\s*"((?:[^"\\\n]|\\.)*)")?|(?<=[{,]\s{0,40})(\w+): ?(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)')|[{}]/dgm,
  typed: /^(?:text|value|keys)$/,
  label: /^(?:name|element|selector|label|field|target|locator|placeholder|id|type|description)$/,
  handle: /^(?:uid|ref|target)$/,
  /** A field in a snapshot of a page, as Chrome's tools, Playwright and Claude's extension list it. */
  listedField: /(?:uid=(\w+) )?textbox ([^\n]{0,300})/g,
  listedHandle: /\[(?:ref=(\w+)|(ref_\d+))\]/,
  fillCommand: new RegExp(`(?:browser|playwright-cli) (?:-\\S{1,80} ){0,3}(?:fill|type) @?(\\w{1,20}) ${WORD}`, 'dg'),
  inShell: /^\S*sh -l?c (["'])(.*)\1$/s,
  /** Steps before a command that print nothing, and where its errors go. */
  silentParts: /^(?:(?:cd|source|\.|export|set) [^\n;&|]*(?:&&|;|\n)\s*)+| 2> ?(?:&1|\/dev\/null)/g,
  /** A command that does nothing but print a variable, or a stored credential. */
  printsVariable: /^(?:(?:echo(?: -n)?|printf ["']?%s(?:\\n)?["']?) "?\$(?:env:)?\{?|printenv )(\w{1,80})\}?"?$/,
  printsCredential:
    /^(?:gh auth token|gcloud auth (?:application-default )?print-\w+-token|gcloud secrets versions access|aws ecr get-login-password|heroku auth:token|op read|pass show|security find-\w+-password(?=.* -w)|vault kv get(?=.* -field)|kubectl get secret(?=.*jsonpath=\S*\.data\.))[^\n;&|]*(?:\| ?base64 (?:-[dD]|--decode))?$/,
};

export const callPatterns = Object.values(PATTERNS);

/** No form is longer, and a pattern that repeats a group needs a bound. */
const MAX_FORM = 1 << 16;
/** A shorter value could stand in an output by chance. */
const MIN_ECHO = 6;
const MAX_ECHOES = 16;

/** As an argument, `pass` has no everyday meaning. */
function secretNamed(name: string): SecretName | undefined {
  const secret = classifyName(name);
  return secret?.kind === 'password' ? { ...secret, isCertain: true } : secret;
}

/** Whether an argument has to be written as a JSON string, for redaction to tell it from prose and see where it ends. */
export function needsQuotes(name: string, value: string): boolean {
  return /^"|\s/.test(value.slice(0, MAX_FORM)) && secretNamed(name)?.isCertain === true;
}

/** The entries that hold such secrets, and where. */
export function secretsOfCalls(entries: readonly Call[]): Map<Call, CallSecrets> {
  const found = new Map<Call, CallSecrets>();
  const page = new Page();
  for (const entry of entries) {
    const { kind, text, output } = entry;
    if (kind !== 'tool' && kind !== 'command') continue;
    const inText = text === null ? [] : kind === 'tool' ? inArguments(entry.tool, text, page) : inCommand(text, page);
    if (text !== null && inText.length > 0)
      found.set(entry, { text: inText, output: echoes(text, inText, output ?? '') });
    const printed = kind === 'command' && text && output ? printedSecret(text, output) : undefined;
    if (printed) found.set(entry, { text: inText, output: [printed] });
    if (output) page.saw(output);
  }
  return found;
}

/** The fields that snapshots have listed. They are read only once a call names a field by its handle. */
class Page {
  #unread: string[] = [];
  readonly #isSecret = new Map<string, boolean>();

  saw(output: string): void {
    this.#unread.push(output);
  }

  holdsSecret(handle: string): boolean {
    for (const output of this.#unread.filter((text) => text.includes('textbox '))) {
      for (const [, uid, line = ''] of output.matchAll(PATTERNS.listedField)) {
        const listed = uid ?? PATTERNS.listedHandle.exec(line)?.slice(1).find(Boolean);
        if (listed) this.#isSecret.set(listed, isSecretField(line));
      }
    }
    this.#unread = [];
    return this.#isSecret.get(handle) === true;
  }
}

function inArguments(tool: string | null, text: string, page: Page): Finding[] {
  const isTyping =
    text.length <= MAX_FORM && (PATTERNS.typingTool.test(tool ?? text.slice(0, 80)) || PATTERNS.typingCall.test(text));
  return isTyping ? namedSecrets(text).concat(typedSecrets(text, page)) : namedSecrets(text);
}

function namedSecrets(text: string): Finding[] {
  const findings: Finding[] = [];
  for (const { index, 0: line, 1: name = '', 2: written = '' } of text.matchAll(PATTERNS.argument)) {
    const secret = secretNamed(name);
    // An object or a list has names of its own to go by.
    if (!secret || /^(?:\{"\w.*\}|\[["{].*\])$/.test(written)) continue;
    const quotes = written.length <= MAX_FORM && PATTERNS.jsonString.test(written) ? 1 : 0;
    const value = (quotes ? unescaped(written.slice(1, -1)) : written).slice(0, JUDGED_LENGTH);
    // Words without quotes may be a line of a longer argument, such as a prompt.
    const isProse = !quotes && value.includes(' ');
    if (isProse && !isJumble(value) && (/^[A-Z][a-z]/.test(name) || /[,;(){}|]/.test(value))) continue;
    if (!isWholeSecret(value, { name, secret, place: isProse ? 'literal' : 'data' })) continue;
    const end = index + line.length;
    findings.push({ kind: secret.kind, start: end - written.length + quotes, end: end - quotes });
  }
  return findings;
}

/** What is typed into a field that the same object, or an earlier snapshot, shows to be for a secret. */
function typedSecrets(text: string, page: Page): Finding[] {
  const objects = [{ isSecret: false, typed: [] as Finding[] }];
  const open = [...objects];
  for (const part of text.matchAll(PATTERNS.part)) {
    if (part[0] === '{') {
      const object = { isSecret: false, typed: [] };
      objects.push(object);
      open.push(object);
    } else if (part[0] === '}' && open.length > 1) open.pop();
    const object = open.at(-1);
    const [named, range] = part.indices?.slice(1).filter(Boolean) ?? [];
    const name = named && text.slice(...named);
    if (!object || !name || !range) continue;
    const value = text.slice(...range);
    if (PATTERNS.typed.test(name) && !isWholePlaceholder(value))
      object.typed.push({ kind: 'password', start: range[0], end: range[1] });
    object.isSecret ||=
      (PATTERNS.label.test(name) && isSecretField(value)) || (PATTERNS.handle.test(name) && page.holdsSecret(value));
  }
  return objects.flatMap(({ isSecret, typed }) => (isSecret ? typed : []));
}

function inCommand(command: string, page: Page): Finding[] {
  if (!command.includes('browser ') && !command.includes('playwright-cli ')) return [];
  return [...command.matchAll(PATTERNS.fillCommand)].flatMap((match) => {
    const [start, end] = match.indices?.slice(2).find(Boolean) ?? [0, 0];
    const isSecret = page.holdsSecret(match[1] ?? '') && !isWholePlaceholder(command.slice(start, end));
    return isSecret ? { kind: 'password', start, end } : [];
  });
}

/** A tool often repeats what it was given, as in "Filled #password with: …". */
function echoes(text: string, findings: readonly Finding[], output: string): Finding[] {
  return findings.slice(0, MAX_ECHOES).flatMap(({ kind, start, end }) => {
    const written = text.slice(start, end);
    const echoed: Finding[] = [];
    for (const value of new Set([written, unescaped(written), JSON.stringify(written).slice(1, -1)])) {
      if (value.length < MIN_ECHO) continue;
      for (let at = output.indexOf(value); at >= 0; at = output.indexOf(value, at + value.length))
        echoed.push({ kind, start: at, end: at + value.length });
    }
    return echoed;
  });
}

function printedSecret(line: string, output: string): Finding | undefined {
  if (line.length > 400) return undefined;
  const command = line.replace(PATTERNS.inShell, '$2').replace(PATTERNS.silentParts, '').trim();
  const variable = PATTERNS.printsVariable.exec(command)?.[1];
  const secret = variable === undefined ? undefined : classifyName(variable);
  const kind = variable === 'PWD' ? undefined : PATTERNS.printsCredential.test(command) ? 'secret' : secret?.kind;
  // An error has several words.
  const [start, end] = (kind && secretRange(/^\s*(\S+)\s*$/d.exec(output))) || [0, 0];
  return kind && !isWholePlaceholder(output.slice(start, end)) ? { kind, start, end } : undefined;
}
