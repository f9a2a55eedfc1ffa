// Reads the value given to a secret's name, and decides whether it is the secret itself or code that handles one.
import { classifyName, isEnvironmentName, type SecretName, wordsOf } from './names.js';
import { type Finding, matchAt } from './rule.js';
import {
  isJumble,
  isPlaceholder,
  isWholePlaceholder,
  JUDGED_LENGTH,
  looksRandom,
  mixesLettersAndDigits,
} from './values.js';

/**
 * What a value without quotes can be in this place:
 * - `data`: only data, as after a flag, in an environment variable or in a query string
 * - `variable`: only data, on a line that starts with its name, as in a `.env` file
 * - `line`: data if it fills the rest of the line, as in YAML and properties files
 * - `label`: as in `line`, but this is Markdown, where a code span may as well hold a type or a variable
 * - `code`: most likely an expression
 * - `literal`: never a secret
 */
export type Place = 'data' | 'variable' | 'line' | 'label' | 'code' | 'literal';

export interface Assignment {
  readonly name: string;
  readonly secret: SecretName;
  readonly place: Place;
  /** A sticky pattern for a bare value, where the syntax ends one sooner than a space does. */
  readonly bare?: RegExp | undefined;
}

const PATTERNS = {
  opening: /(?:[rbfu@LN]|\[)??(\\{0,7})("""|'''|["'`]|&quot;|\*\*(?=\w))/y,
  bare: /[^\s"'`]*/y,
  escapedBreak: /\\+[nrt]|<\/|&quot;/,
  trailing: /[,;.:)\]}\\]{1,8}$/,
  lineEnd: /[ \t]{0,80}(?:$|\r?\n|\\+[rn]|[ \t]#)/y,
  closingNext: /(?:[\s+-]|\\n){1,120}[})]/y,
  /** The quote closed a string, as in `"password=" + password + "&"`. */
  betweenStrings: /^[\s,;)\]}]|^[+.%].*[+.(,] ?$/,
  /** Before a quote that can only open a string: the name's own quotes, or a line without any. */
  opensString: /(?<=\w" ?: ?"|\w' ?: ?'|(?:^|\n)[^\n"'`]{0,200}["'])/y,
  /** A further literal that is joined to a string. */
  joined: /(?:\s{0,40}(?:\+|\.{1,2}|\|\|)\s{0,40}| {0,8}\\\r?\n\s{0,40})(["'])([\w+/][^\s"'\\]{0,4096})\1/dy,
  restOfLine: /[^\r\n]{0,400}/y,
  shellString: /[^'\n]{1,256}(?=')/y,
  afterString: /[,;)\]]{0,3}(?:\s|$)/y,
  /** From the start of a value to the end of its line. */
  call: /^[!&*]?(?:[a-z]\.|[A-Z]?[a-z_]{2})[\w.:?!]*[([<](?:.*[)\]>(](?:\.\w+|[,;!?])*(?: .*)?|["'][\w.-]+["'].*)?$/,
  notInCall: /[#@^~\\$%]/,
  /** The line is one of a string's, and the string may end before it does. */
  afterEscapedBreak: /(?<=\\n[^\n]{0,100})/y,
  /** What follows a variable on a line of a script: a command, another variable, an operator, or a comment. */
  afterVariable:
    /^\s+(?:(?:[a-z][a-z\d_.-]+|[.~]{0,2}\/[\w./-]+|[#\\;|&]{1,2}|\d?[<>]+|"?\$\{?[A-Z_@]+\}?"?)(?:\s|$)|[A-Z][A-Z\d_]*=|#)|^\s*$/,
  /** A second variable or command, with no space before it. */
  glued: /^[\w.+/=-]*(?=(?:\\n|[,;&])(?:[A-Z_]{4}[A-Z\d_]*|[a-z_]{4,})=|(?:;|&&)[a-z]{4,}$|(?:\\n)+["'`]?[,;)]*$)/,
  closers: /["'`,;)\\]{1,8}$/,
  phrase: /^[A-Za-z]{2,}(?: [A-Za-z]{2,}){2,}(?=\s*$| #)/,
  /** A sentence about a passphrase, unlike one that is a passphrase. */
  message: /pass ?(?:phrase|word)|\b(?:enter|key|required|must|invalid|wrong|optional|empty)\b/i,
  stringContent: /\w|\[redacted:/y,
  sentence:
    /^[A-Z\u00c0-\uffff][^\s\dA-Z]* |[.:?] ?$|(?:^| )(?:the|an?|is|are|to|be|not|of|for|or|must|[Pp]assword|required)(?: |$)/,
  label: /^(?:pass(?:wort|word)|contraseña|senha|wachtwoord|hasło|heslo|lösenord|пароль|密码|パスワード|비밀번호):?$/i,
  expression:
    /^[!&*@:+(-]{0,2}[A-Za-z_$][\w$]*(?:(?:[?!]{0,2}\.|::|->)[A-Za-z_$#][\w$]*)*(?:[([<]|\?\.|!!)|^[([{/=>|\\]|^-/,
  /** `docker build --secret id=npm` points at a secret that is kept elsewhere. */
  pointer: /^(?:id|src|source)=|^projects\/[\w-]+\/secrets\//,
  /** Lower-case words, as Kubernetes, Docker and the clouds name their secrets, with one that says what is in it. */
  resource:
    /^(?=.*\b(?:tls|ssl|certs?|creds|regcred|credentials|registry|pull|config|db|password|token|api-key)\b|.*-secrets?(?:-v?\d+)?$)(?:regcred|[a-z]+\d?(?:[./-](?:[a-z]+\d?|\d{1,2}))+)$/,
  /** People also make up secrets of such words. */
  madeUp: /super|top|very|change|jwt|session|signing|secret-key/,
  /** A test's name, as it follows `PASS` in a runner's output. */
  testName:
    /^(?:[Tt]est|[Ss]hould|[Cc]heck|it)[_A-Z-]|[a-z]Tests?\b|[_.-](?:test|spec)|::|^[a-z\d]+(?:[_-][a-z\d]+){2}/,
  member: /^[!&*]?[A-Za-z_$][\w$]*(?:(?:\.|::|->)[A-Za-z_$][\w$]*)+[!?]?$/,
  identifier: /^[!&*@:]?[A-Za-z_$][\w$]*[!?]?$/,
  variable:
    /^[_$]*(?:args?|argv|param|value|val|var|data|str|string|input|hash|hashed|te?mp|ref|result|match|field|pw|encoded|encrypted|plain|raw)\d*$/,
  unbroken: /^[a-z\d]{24,}$/,
  /** Names of types, and of variables that hold a password. */
  codeName: /[Pp]ass|[Pp]w|[Hh]ash|^[_$A-Z]/,
  compound: /^[_$]*[A-Za-z][a-z]*(?:(?:_|(?=[A-Z]))[A-Za-z][a-z]+)+\d?$|^[A-Z]+(?:_[A-Z]+)+\d?$/,
};

export const assignedValuePatterns = Object.values(PATTERNS);

/** `ACCESS_TOKEN = "access_token"`, `passwordEnv = "DB_PASSWORD"` and `secret: shop-tls` hold the name of a secret. */
function isName(value: string, name: string): boolean {
  if (name.toLowerCase() === 'secret' && PATTERNS.resource.test(value)) return !PATTERNS.madeUp.test(value);
  if (!/^[A-Za-z_.:-]+$/.test(value)) return false;
  const [own, words] = [wordsOf(name), wordsOf(value)];
  if (words.length > 1 && own.join(' ').includes(words.join(' '))) return true;
  if (words.join('') === own.join('')) return true;
  return /^[A-Z]+_[A-Z_]+$|\w[.:]\w|^[xX]-|^--|^_?[A-Z]\w+Key$/.test(value) && classifyName(value) !== undefined;
}

function suitsUncertainName(value: string, { name, secret, place }: Assignment): boolean {
  if (secret.kind === 'password') return value.length >= 6 && /^[^\s/]+$/.test(value) && mixesLettersAndDigits(value);
  if (secret.kind === 'token' && PATTERNS.unbroken.test(value)) return true;
  if (secret.kind === 'token' && place === 'data' && /^\S{12,}$/.test(value) && isJumble(value)) return true;
  return looksRandom(value, secret.kind === 'token' || !isEnvironmentName(name) ? 8 : 16);
}

/** Judges a value whose two ends are known, such as a string or a tool's argument. */
export function isWholeSecret(value: string, assignment: Assignment): boolean {
  const { name, secret, place } = assignment;
  if (isWholePlaceholder(value) || isName(value, name)) return false;
  if (!secret.isCertain) return suitsUncertainName(value, assignment);
  if (place === 'label' && !value.includes(' ')) return isBareSecret(value, assignment, true);
  if (value.includes(' ')) return isJumble(value) || isPassphrase(value, assignment);
  return !PATTERNS.label.test(value) && (value.length >= 3 || place === 'data');
}

function isPassphrase(words: string, { name, secret, place }: Assignment): boolean {
  if (secret.kind !== 'password' && secret.kind !== 'secret') return false;
  if (place === 'data' || !PATTERNS.sentence.test(words)) return true;
  return /phrase$/i.test(name) && !PATTERNS.message.test(words);
}

function isBareSecret(value: string, assignment: Assignment, fillsLine: boolean): boolean {
  const { name, secret, place } = assignment;
  if (isPlaceholder(value) || isName(value, name) || PATTERNS.pointer.test(value)) return false;
  if (!secret.isCertain && PATTERNS.testName.test(value) && secret.kind === 'password') return false;
  if (looksRandom(value) && !PATTERNS.member.test(value)) return true;
  if (!secret.isCertain)
    return place !== 'code' && !PATTERNS.member.test(value) && suitsUncertainName(value, assignment);

  const isMember = PATTERNS.member.test(value);
  if (place === 'data') {
    const isCall = PATTERNS.expression.test(value) && !(/^[^([{<]/.test(value) && /\d/.test(value));
    return !isCall && !(isMember && classifyName(value));
  }
  if (isMember) return looksRandom(value, 32);
  if (PATTERNS.expression.test(value) || PATTERNS.variable.test(value)) return false;
  const isLineOfData = (place === 'line' || place === 'label') && fillsLine;
  if (!PATTERNS.identifier.test(value)) {
    if (isLineOfData) return value.length >= 4;
    return value.length >= 6 && mixesLettersAndDigits(value) && /^[\w!@#$%^&*+~-]+=*$/.test(value);
  }
  if (isLineOfData && mixesLettersAndDigits(value)) return value.length >= 4;
  if (PATTERNS.compound.test(value)) {
    return isLineOfData && secret.kind === 'password' && !PATTERNS.codeName.test(value);
  }
  if (isLineOfData) return /^[a-z]{4,}$|!$/.test(value) || isEnvironmentName(name);
  return value.length >= 6 && mixesLettersAndDigits(value) && !/^(?:password|secret|token|key)\d$/i.test(value);
}

/** Where the string closes. Stops at the next quote of the same depth, so no text is read twice for one depth. */
function closingQuote(text: string, from: number, escapes: number, quote: string): number | undefined {
  let backslashes = 0;
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (character === '\n') return undefined;
    if (character === quote[0] && text.startsWith(quote, at)) {
      // Each level of JSON doubles the backslashes and adds one.
      if (backslashes % (2 * escapes + 2) === escapes) return at - escapes;
      if (backslashes < escapes) return undefined;
    }
    backslashes = character === '\\' ? backslashes + 1 : 0;
  }
  return undefined;
}

function leadingRun(piece: string, bare = PATTERNS.bare): string {
  const run = matchAt(bare, piece, 0)?.[0] ?? '';
  const stop = run.search(PATTERNS.escapedBreak);
  return stop < 0 ? run : run.slice(0, stop);
}

function readBare(text: string, start: number, assignment: Assignment): Finding | undefined {
  const head = leadingRun(text.slice(start, start + JUDGED_LENGTH), assignment.bare);
  // `a=1,b=2` and `a=1;b=2` are lists, and `a=1&&b` is two commands.
  const separator = head.search(/[,;&][\w.-]{1,40}=|&&/);
  const item = separator < 0 ? head : head.slice(0, separator);
  if (item.endsWith('...')) return undefined;
  const value = item.replace(PATTERNS.trailing, '');
  const after = start + value.length;
  const fillsLine =
    matchAt(PATTERNS.lineEnd, text, after) !== null &&
    (mixesLettersAndDigits(value) || matchAt(PATTERNS.closingNext, text, after) === null);
  if (!isBareSecret(value, assignment, fillsLine)) return undefined;
  return {
    kind: assignment.secret.kind,
    start,
    end: item.length < JUDGED_LENGTH ? after : endOfRun(text, start, assignment.bare),
  };
}

/** Reads a long value in pieces, because a run without spaces can go on far past the escaped line break that ends it. */
function endOfRun(text: string, start: number, bare: RegExp | undefined): number {
  const [piece, overlap] = [4096, 16];
  for (let at = start; ; at += piece - overlap) {
    const { length } = leadingRun(text.slice(at, at + piece), bare);
    if (length < piece) return at + length;
  }
}

/** A value that has a line to itself may hold any character, even those that end a word in a shell or in code. */
function readLine(text: string, start: number, assignment: Assignment): Finding | undefined {
  const { name, secret, place } = assignment;
  const line = matchAt(PATTERNS.restOfLine, text, start)?.[0] ?? '';
  if (!secret.isCertain || line.length > JUDGED_LENGTH || matchAt(PATTERNS.afterEscapedBreak, text, start))
    return undefined;
  const mayBeCode =
    !isJumble(line) || (!PATTERNS.notInCall.test(line) && (place === 'line' || /^[a-z_.]{5}/.test(line)));
  if (mayBeCode && PATTERNS.call.test(line)) return undefined;
  const found = ({ length }: string): Finding => ({ kind: secret.kind, start, end: start + length });
  const phrase = PATTERNS.phrase.exec(line)?.[0];
  if (phrase && /phrase$/i.test(name) && place === 'line' && isPassphrase(phrase, assignment)) return found(phrase);

  const word = PATTERNS.glued.exec(line)?.[0] ?? /^\S*/.exec(line)?.[0] ?? '';
  const rest = line.slice(word.length);
  const isAlone = /^\s*$|^\s+#/.test(rest);
  const goesOn =
    (place === 'variable' || /\d.*[^,;{(]$/.test(line)) &&
    /^ /.test(rest) &&
    !PATTERNS.afterVariable.test(rest) &&
    line.length <= 64;
  if (goesOn && isJumble(line) && !/[a-z]{4}/.test(rest) && !isWholePlaceholder(line)) return found(line.trimEnd());
  if (place === 'line' && (!isAlone || (/[,;{(]$/.test(word) && !mixesLettersAndDigits(word)))) return undefined;

  const value = isAlone && isJumble(word) ? word : word.replace(PATTERNS.closers, '');
  if (isWholePlaceholder(value) || isWholePlaceholder(line) || isName(value, name)) return undefined;
  if (isJumble(value))
    return place === 'line' && PATTERNS.member.test(value) && /^[a-z]+\./.test(value) ? undefined : found(value);
  const isPlain = place === 'variable' && isAlone && !/^["'`]|^[([{].*[)\]}]$|[,([{]$/.test(word);
  return isPlain && !PATTERNS.member.test(value) && !PATTERNS.pointer.test(value) ? found(value) : undefined;
}

/** The string that starts at `at`, and the literals that are joined to it. Null if there is no whole string. */
function readString(text: string, at: number, assignment: Assignment): Finding[] | null {
  const [whole, escapes = '', quote = ''] = matchAt(PATTERNS.opening, text, at) ?? [];
  if (whole === undefined) return null;
  const start = at + whole.length;
  // In a shell's single quotes, a backslash escapes nothing.
  const inShell = assignment.place === 'data' && whole === "'" ? matchAt(PATTERNS.shellString, text, start) : null;
  const end = closingQuote(text, start, escapes.length, quote) ?? (inShell ? start + inShell[0].length : undefined);
  if (end === undefined) return null;
  const after = end + escapes.length + quote.length;
  const value = text.slice(start, Math.min(end, start + JUDGED_LENGTH));
  if (matchAt(PATTERNS.stringContent, text, after)) return [];
  if (PATTERNS.betweenStrings.test(value) && !matchAt(PATTERNS.opensString, text, start)) return [];
  if (!isWholeSecret(value, assignment)) return [];

  const { kind } = assignment.secret;
  const findings = [{ kind, start, end }];
  for (
    let next = matchAt(PATTERNS.joined, text, after);
    next;
    next = matchAt(PATTERNS.joined, text, next.index + next[0].length)
  ) {
    const [from, to] = next.indices?.[2] ?? [0, 0];
    findings.push({ kind, start: from, end: to });
  }
  return findings;
}

export function readAssignedValue(text: string, at: number, given: Assignment): Finding[] {
  const assignment: Assignment = given.place === 'variable' ? { ...given, place: 'data' } : given;
  const opening = matchAt(PATTERNS.opening, text, at);
  const [whole = '', escapes = '', quote = ''] = opening ?? [];
  if (given.place === 'variable' || given.place === 'line') {
    const end = opening ? closingQuote(text, at + whole.length, escapes.length, quote) : undefined;
    const isString = end !== undefined && matchAt(PATTERNS.afterString, text, end + escapes.length + quote.length);
    const line = isString ? undefined : readLine(text, at, given);
    if (line) return [line];
  }
  const string = opening && readString(text, at, assignment);
  if (string) return string;
  if (!opening && assignment.place === 'literal') return [];
  // Output that was cut short can lose the closing quote.
  const bare = readBare(text, at + whole.length, opening ? { ...assignment, place: 'code' } : assignment);
  return bare ? [bare] : [];
}
