import { causeIn, diagnosticsIn, errorRank, RANK } from '../../pipeline/commands/cause.js';
import { type OutputLine, outputLines } from '../../pipeline/commands/output-lines.js';
import { MARKER } from '../../pipeline/secrets/markers.js';
import { failedTestIn } from './code-findings.js';

/** The lines that tell an error from others, as words without the numbers, paths, branches and addresses of one occurrence. */
export interface Signature {
  readonly lines: readonly KeyLine[];
}

export interface KeyLine {
  /** The line as it was printed. */
  readonly text: string;
  readonly words: readonly string[];
  /** The words that are not in every other error. */
  readonly distinctive: readonly string[];
  /** Words in quotes. With another name there, it is another error. */
  readonly names: readonly string[];
  /** The longest of its words, spelt as they are in the line, to look it up by. */
  readonly anchors: readonly string[];
  /** With no distinctive word, as in "exit code 137", the numbers are all that tells it apart. */
  readonly numbers: readonly string[];
}

export const LINE_CHARACTERS = 1000;
const MOST_LINES = 4;
const MOST_WORDS = 40;
const MOST_ANCHORS = 5;
const MOST_SIGNATURES = 3;

/** The places where git and its forges name a branch. Nothing else tells such a name from a word. */
const BRANCH = [
  /(?<=rejected\] {1,40})\S+ -> \S+/,
  /(?<=\b(?:branch(?: named)?|refspec|remote ref|pathspec|invalid (?:reference:|upstream)|ambiguous argument|bad revision) )(?:'[^']*'|"[^"]*"|[\w.]+[/-][\w./-]+)/,
  /(?<=\b(?:current branch|src refspec|find remote ref|invalid reference:) )\S+/,
  /(?<=^fatal: )'[^']*'(?= is (?:already (?:checked out|used by)|not a commit))/,
  /(?<=^merge: )\S+(?= - not something)/,
  /(?<=No commits between )\S+ and \S+/,
  /\b(?:origin|upstream|refs)\/[\w./-]+/,
];

/** What differs from one occurrence of an error to the next: addresses, branches, paths, ids and numbers. */
const VARYING_PARTS = new RegExp(
  [
    /\b[a-z][a-z+]{1,15}:\/\/\S+/,
    ...BRANCH,
    // A path has a root, two slashes, or a file's extension. "I/O" and "@scope/package" have none.
    /(?<![^\s'"`(<[=:,])(?:[a-z]:|~|\.{1,2})?[\\/][^\s'"`:,()]+/,
    /(?<![\w.@-])[\w.@-]+(?:(?:[\\/][\w.@-]+){2,}|[\\/][\w.@-]+\.\w+)/,
    // A file's bare name is known by a line number after it, or by its extension.
    /(?<![\w.-])[\w.-]+\.[a-z]{1,5}(?=:\d|\(\d|:\[\d)/,
    /(?<![\w.-])[\w.-]+\.(?:py|[cm]?[jt]sx?|kts?|java|go|rs|rb|php|cs|cpp|[cho]|sh|sql|ya?ml|toml|xml|csv|txt|md)(?![\w(]|\.\w)/,
    /\b(?:localhost|[a-z][\w-]*(?:\.[\w-]+)+)(?=:\d)/,
    /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+|\b(?=[a-f]*\d)[\da-f]{6,}\b/,
    /(?<![\w:])[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?![\w:])/,
    MARKER,
    // A number goes with its unit, and a time with its T and Z.
    /\b\d[\da-z]*/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

const COMMON = new Set(
  `a an and are as at be been by for from has have in is it of on or the this to was were with not no
   e err error errors exception fail failed failing failure failures fatal warn warning info debug caused
   build task tasks test tests suites files passed skipped total completed execution command process finished exit
   exited code status npm yarn make line found java lang`.split(/\s+/),
);

/** The rank of a line whose words are all in every other error. Only the lines of the highest rank make a signature. */
const COMMON_RANK = -1;

/** A test framework's words for an assertion, which are the same for every test that uses it. */
const BARE_ASSERTION =
  /\bexpect\((?:received|jest\.fn\(\))\)\.|^(?:Error:\s+)?(?:Should be (?:true|false)|Not equal:)$|Expected values to be [a-z -]+equal:$/;

/** `TS2345`, `E0308`, `ORA-00942`: these numbers name the error. */
const ERROR_CODE = /^(?:[A-Z]{1,4}\d{3,5}|[A-Z]{2,5}-\d{5})$/;

/** Each word as it is spelt, and without its digits. */
function spellingsOf(line: string): [spelling: string, word: string][] {
  const general = line
    .slice(0, LINE_CHARACTERS)
    .normalize('NFC')
    .replace(VARYING_PARTS, (found, at: number, whole: string) =>
      /^\d{5}$/.test(found) && /\b[A-Z]{2,5}-$/.test(whole.slice(Math.max(0, at - 6), at)) ? found : ' ',
    );
  return (general.match(/\b[A-Z]{2,5}-\d{5}\b|[\p{L}_][\p{L}\p{M}\d_]*/gu) ?? []).map((spelling) => [
    spelling,
    (ERROR_CODE.test(spelling) ? spelling : spelling.replace(/\d/g, '')).toLowerCase(),
  ]);
}

export function wordsOf(line: string): string[] {
  return spellingsOf(line).map(([, word]) => word);
}

export function numbersOf(line: string): string[] {
  return line.match(/\d+/g) ?? [];
}

function keyLineOf(line: string): KeyLine {
  const spellings = spellingsOf(line).slice(0, MOST_WORDS);
  const words = spellings.map(([, word]) => word);
  const distinctive = spellings.filter(([, word]) => !COMMON.has(word));
  const quoted = line.match(/(?<!\w)(['"`])[^'"`]+\1/g) ?? [];
  const names = quoted.flatMap(wordsOf).filter((word) => words.includes(word));
  const numbers = distinctive.length > 0 ? [] : numbersOf(line);
  // A word with digits may have had other digits in an earlier session, so it is a poor one to look up.
  const withoutDigits = distinctive.filter(([spelling, word]) => spelling.length === word.length);
  const weight = ([, word]: [string, string]): number => word.length + (names.includes(word) ? 100 : 0);
  const anchors = [...([withoutDigits, distinctive].find((some) => some.length > 0) ?? spellings)]
    .sort((a, b) => weight(b) - weight(a))
    .map(([spelling]) => spelling);
  return {
    text: line.trim(),
    words,
    distinctive: [...new Set(distinctive.map(([, word]) => word))],
    names,
    anchors: [...new Set([...numbers.slice(0, 2), ...anchors])].slice(0, MOST_ANCHORS),
    numbers,
  };
}

/** The names of the files in a line, without their folders. */
export function filesIn(line: string): string[] {
  return line.match(/(?<![\w.@-])[\w.@-]+\.[A-Za-z]\w{0,5}(?![\w/\\-]|\.\w)/g) ?? [];
}

/** `error` is one line or a whole log, which is known by its cause. Its signature has no lines if it has no words. */
export function signatureOf(error: string): Signature {
  return signatureIn(linesOf(error));
}

/**
 * Equal for errors that differ only in numbers and paths. Null for a line without words, and for one that any failure
 * could have printed, unless the caller tells those apart by their commands and asks with `evenIfCommon`.
 */
export function errorKey(error: string, { evenIfCommon = false } = {}): string | null {
  const [line] = signatureOf(error).lines;
  return line && (evenIfCommon || line.distinctive.length > 0) ? line.words.join(' ') : null;
}

/** The signature of a log, and then those of its next diagnostics. */
export function signaturesOf(error: string): Signature[] {
  const lines = linesOf(error);
  const first = signatureIn(lines);
  const seen = new Set(first.lines.map(({ words }) => words.join(' ')));
  const signatures = first.lines.length > 0 ? [first] : [];
  for (const { bare } of diagnosticsIn(lines)) {
    if (signatures.length === MOST_SIGNATURES) break;
    const key = keyLineOf(bare);
    if (key.distinctive.length > 0 && !seen.has(key.words.join(' '))) signatures.push({ lines: [key] });
    seen.add(key.words.join(' '));
  }
  return signatures;
}

function linesOf(error: string): OutputLine[] {
  // Colour codes also arrive with their escape character lost, or spelt out.
  return outputLines(
    error.replace(/(?:\p{Cc}(?<![\t-\r])|\\(?:e|033|x1b|u001b)|\^\[|␛)?\[\d{1,3}(?:;\d{1,3})*m/giu, ''),
  );
}

/** A file's name does not tell one of its tests from another. */
function namesFailedTest({ bare }: OutputLine): boolean {
  const test = failedTestIn(bare);
  return test !== undefined && test.form !== 'file';
}

function signatureIn(lines: readonly OutputLine[]): Signature {
  // A cause that was cut short ends in part of a word.
  const cause = keyLineOf((causeIn(lines) ?? '').replace(/(?<!\w)\w*…$/, ''));
  const test = BARE_ASSERTION.test(cause.text) ? lines.find(namesFailedTest) : undefined;
  if (test) return { lines: [keyLineOf(test.bare)] };
  if (cause.distinctive.length > 0) return { lines: [cause] };
  const ranked = new Map<string, KeyLine & { rank: number }>();
  for (const { bare } of lines) {
    const key = keyLineOf(bare);
    if (key.words.length > 0) ranked.set(key.words.join(' '), { ...key, rank: rankOf(bare, key.distinctive.length) });
  }
  const best = Math.max(...[...ranked.values()].map(({ rank }) => rank));
  // What surrounds a bare verdict is of the parts that passed.
  if (best <= RANK.plain && cause.words.length > 0) return { lines: [cause] };
  const keys = [...ranked.values()].filter(({ rank }) => rank === best);
  // Compilers put the cause first, and interpreters last.
  return {
    lines: keys.length > MOST_LINES ? [...keys.slice(0, MOST_LINES / 2), ...keys.slice(-MOST_LINES / 2)] : keys,
  };
}

/** The first line that a program seems to have printed as an error: it sounds like one, and has a label and a colon. */
export function errorLineIn(text: string): string | undefined {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, LINE_CHARACTERS))
    .find((line) => /\S: /.test(line) && rankOf(line, keyLineOf(line).distinctive.length) >= RANK.failure);
}

function rankOf(line: string, distinctive: number): number {
  return distinctive === 0 ? COMMON_RANK : errorRank(line);
}
