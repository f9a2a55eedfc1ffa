import { withoutHookContext } from '../../pipeline/text/hook-context.js';
import { errorLineIn } from '../../query/commands/error-signature.js';
import { stemOf } from '../../search/text/stem.js';
import { STOP_WORDS } from '../../search/text/stop-words.js';
import { analyse } from '../../search/text/terms.js';
import { isIdeograph, scanWords } from '../../search/text/words.js';
import { CHATTER, ROUTINE } from './plain-words.js';

/** What a prompt is about. */
export interface Topic {
  readonly terms: readonly TopicTerm[];
  /** The prompt points at past work, or gives a proper name, or is that word alone. */
  readonly oneWordIsEnough: boolean;
  /** The prompt is one short question, which earlier work may well have answered. */
  readonly isQuestion: boolean;
  /** A line that reads like an error message. */
  readonly pastedError: string | undefined;
}

export interface TopicTerm {
  /** As typed. */
  readonly word: string;
  readonly stem: string;
  readonly weight: number;
}

/** A name such as `maximumPoolSize` is seldom shared by chance. Two adjacent ideographs are half a word's evidence. */
export const WEIGHT = { name: 2, word: 1, pair: 0.5, routine: 0.25 } as const;

/** A prompt says what it wants at the start. The rest is mostly pasted. */
const CHARACTERS = 1500;
const REFERS_TO_THE_PAST =
  /\b(?:again|before|earlier|previously|remember|recall|remind|last (?:time|week|month)|(?:did|have|how do) (?:we|you|i))\b/i;
/** An address up to its last part. The rest is the same for every page of a repository or a tracker. */
const SITE = /\bhttps?:\/\/\S*\//g;
/** One that asks for a fact. "Can you…?" asks for work. */
const QUESTION =
  /^(?:\w+ )?(?:why|what|which|where|when|who|how|did|does|do we|is|was|were|have we)\b[^\n?]{0,150}\??$/i;
/** Kana alone are mostly grammar. */
const GRAMMAR = /^\p{sc=Hiragana}+$/u;

/** Null for small talk, and for a prompt that could belong to any task, such as "run the tests". */
export function topicOf(prompt: string): Topic | null {
  const text = withoutHookContext(prompt).trim().slice(0, CHARACTERS);
  // The agent handles a slash command, and `/deja` already calls our tool.
  if (/^\/[\w-]+(?:\s|$)/.test(text)) return null;
  const words = wordsIn(text.replace(SITE, ' '));
  const terms = new Map<string, TopicTerm>();
  for (const word of words) {
    const { whole, parts } = analyse(word);
    const stem = stemOf(whole);
    const weight = weightOf(word, whole, stem, parts.length);
    if (weight > 0) terms.set(stem, { word, stem, weight });
  }
  if (![...terms.values()].some(isSpecific)) return null;
  const isProperName = (term: TopicTerm): boolean =>
    isSpecific(term) && /^\p{Lu}/u.test(term.word) && /[\p{Ll},] $/u.test(text.slice(0, text.indexOf(term.word)));
  const oneWordIsEnough = words.length === 1 || REFERS_TO_THE_PAST.test(text) || [...terms.values()].some(isProperName);
  const isQuestion = QUESTION.test(text);
  return { terms: [...terms.values()], oneWordIsEnough, isQuestion, pastedError: errorLineIn(text) };
}

export function isSpecific({ weight }: TopicTerm): boolean {
  return weight > WEIGHT.routine;
}

/** The stems of a text's words, whole and by part. */
export function stemsIn(text: string): Set<string> {
  const words = [...new Set(wordsIn(text))].map(analyse);
  return new Set(words.flatMap(({ whole, parts }) => (parts.length > 1 ? [whole, ...parts] : whole)).map(stemOf));
}

function weightOf(word: string, whole: string, stem: string, parts: number): number {
  if (STOP_WORDS.has(whole) || CHATTER.has(stem) || GRAMMAR.test(word) || /^\d/.test(whole)) return 0;
  if (isIdeograph([...word][0] ?? '')) return WEIGHT.pair;
  if (whole.length < 3 && !/^[A-Z][A-Z\d#]$/.test(word)) return 0;
  if (ROUTINE.has(stem)) return WEIGHT.routine;
  return parts > 1 || /\d{3}/.test(whole) ? WEIGHT.name : WEIGHT.word;
}

/** With no spaces to go by, each pair of adjacent ideographs stands for a word, as in a search. */
function wordsIn(given: string): string[] {
  const text = given.normalize('NFC');
  const words: string[] = [];
  let ideograph = { start: 0, end: -1 };
  scanWords(text, (start, end) => {
    const word = text.slice(start, end);
    if (!isIdeograph(word)) words.push(word);
    else {
      if (ideograph.end === start) words.push(text.slice(ideograph.start, end));
      ideograph = { start, end };
    }
  });
  return words;
}
