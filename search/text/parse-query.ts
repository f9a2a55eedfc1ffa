import { UserError } from '../../pipeline/errors.js';
import { type Clause, distinct, isStopWord, type Pattern } from './clauses.js';
import { type NamedDates, namedDates } from './named-dates.js';
import { hasPastedQuotes, isPastedNot, withoutLineNumber } from './pasted-lines.js';
import { MAX_QUERY } from './query-limit.js';
import { readable } from './readable.js';
import { analyse, type Word } from './terms.js';
import { isIdeograph, scanWords } from './words.js';

export interface Query {
  readonly text: string;
  /** It is mere words, such as a prompt. */
  readonly plain: boolean;
  readonly dates: NamedDates;
  readonly clauses: readonly Clause[];
  readonly excluded: readonly Pattern[];
}

/** A quoted phrase, or a run of other characters. A quote with no partner is punctuation. */
const TOKEN = /["“]([^"“”]*)["”](\*?)|[^\s"“”]+/g;
/** What joins the words of a path, a dotted name or an address. */
const JOINT = /^[./\\:@#]+$/;

/** Any text is a query. With `plain`, quotes, stars, OR and NOT mean nothing. */
export function parseQuery(given: string, plain = false): Query {
  if (given.length > MAX_QUERY) throw new UserError(`The query is longer than ${MAX_QUERY} characters.`);
  const text = readable(given);
  const tokens = [...(plain ? text.replace(/["“”*]/g, ' ') : text).matchAll(TOKEN)];
  const isOperator = (at: number, name: string): boolean =>
    !plain && tokens[at]?.[0] === name && !(name === 'NOT' && isPastedNot(tokens[at - 1]?.[0], tokens[at + 1]?.[0]));
  const quotesBind = !hasPastedQuotes(text);
  let clauses: Clause[] = [];
  const excluded: Pattern[] = [];
  let afterClause = false;

  for (const [at, [token, quoted, star]] of tokens.entries()) {
    const hasNext = at + 1 < tokens.length;
    if (hasNext && (isOperator(at, 'NOT') || (isOperator(at, 'OR') && at > 0))) continue;
    const prefix = quoted === undefined ? /[\p{L}\p{N}_]\*\W*$/u.test(token) : star === '*';
    // An operand is one thing, however it is punctuated.
    const operand = isOperator(at - 1, 'NOT') || isOperator(at - 1, 'OR') || isOperator(at + 1, 'OR');
    const patterns =
      quoted === undefined && !operand
        ? patternsOf(withoutLineNumber(token), prefix)
        : onePattern(token, quoted !== undefined, prefix);
    if (patterns.length === 0) continue;

    const previous = clauses.at(-1);
    const excluding: boolean =
      isOperator(at - 1, 'NOT') || (isOperator(at - 1, 'OR') && !afterClause && excluded.length > 0);
    if (excluding) excluded.push(...patterns);
    else if (previous && isOperator(at - 1, 'OR')) {
      const required = previous.required && quoted !== undefined;
      clauses = [...clauses.slice(0, -1), { patterns: [...previous.patterns, ...patterns], required }];
    } else
      clauses.push(
        ...patterns.map((pattern) => ({ patterns: [pattern], required: quoted !== undefined && quotesBind })),
      );
    afterClause = !excluding;
  }

  const withoutStopWords = clauses.filter((clause) => !isStopWord(clause));
  return {
    text,
    plain,
    dates: namedDates(text),
    clauses: distinct(withoutStopWords.length > 0 || plain ? withoutStopWords : clauses),
    excluded,
  };
}

/** What a text has at each position. */
export function partsIn(text: string): string[] {
  return wordsOf(text).flatMap(({ word }) => word.parts);
}

/** The text with each word that is not quoted replaced by what `replace` gives for it, if anything. Null if none is. */
export function replaceWords(text: string, replace: (folded: string) => string | undefined): string | null {
  const replaced = text.replace(TOKEN, (token, quoted) => {
    if (quoted !== undefined) return token;
    const words = wordsOf(token);
    const kept = words.map(({ before, written, word }) => before + (replace(word.whole) ?? written)).join('');
    return kept + token.slice(words.reduce((sum, { before, written }) => sum + before.length + written.length, 0));
  });
  return replaced === text ? null : replaced;
}

/** Each word, with the punctuation before it. */
function wordsOf(text: string): { word: Word; written: string; before: string }[] {
  const words: { word: Word; written: string; before: string }[] = [];
  let previousEnd = 0;
  scanWords(text, (start, end) => {
    const written = text.slice(start, end);
    const word = analyse(written);
    if (word.parts.length === 0) return;
    words.push({ word, written, before: text.slice(previousEnd, start) });
    previousEnd = end;
  });
  return words;
}

/** All the words of a text, in a row. None if it has no words. */
export function onePattern(token: string, quoted: boolean, prefix: boolean): Pattern[] {
  const words = wordsOf(token).map(({ word }) => word);
  return words.length === 0 ? [] : [{ words, exact: quoted || words.length > 1, prefix }];
}

/** A pattern for each word, path or dotted name of a token that is not quoted. */
function patternsOf(token: string, prefix: boolean): Pattern[] {
  const groups: Word[][] = [];
  for (const { word, before } of wordsOf(token)) {
    const group = groups.at(-1);
    const previous = group?.at(-1)?.whole ?? '';
    const ideographs = Number(isIdeograph(previous)) + Number(isIdeograph(word.whole));
    if (!group || !(ideographs === 2 ? before === '' : ideographs === 0 && (JOINT.test(before) || word.whole === '++')))
      groups.push([word]);
    // With no spaces to go by, each overlapping pair of characters stands for a word.
    else if (ideographs === 2 && group.length === 2) groups.push([...group.slice(1), word]);
    else group.push(word);
  }
  return groups.map((words, n) => ({ words, exact: words.length > 1, prefix: prefix && n === groups.length - 1 }));
}
