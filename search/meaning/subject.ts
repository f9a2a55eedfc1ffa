import type { Query } from '../text/parse-query.js';
import { partsIn } from '../text/parse-query.js';
import { STOP_WORDS } from '../text/stop-words.js';
import { mayBeEnglish } from './language.js';

/** NOT, with its words or phrases. */
const RULED_OUT = /(?<!\S)NOT\s+(?:["“][^"“”]*["”]|\S+)(?:\s+OR\s+(?:["“][^"“”]*["”]|\S+))*/g;
const OPERATOR = /(?<!\S)OR(?!\S)|["“”*]/g;

/**
 * The query with its slips corrected. Search also corrects a real word that no session has, such as `party` to `part`,
 * and that is just where meaning helps. So a word that the model knows stays, and so does a name from the code.
 */
export function withoutSlips(typed: string, corrected: string, knows: (word: string) => boolean): string {
  const others = corrected.match(/\S+/g) ?? [];
  let n = 0;
  return typed.replace(/\S+/g, (token) => {
    const other = others[n++] ?? token;
    return other === token || stays(token, knows) ? token : other;
  });
}

/** Whether `withoutSlips` is likely to change nothing, whatever search corrects. */
export function seemsSpeltRight(typed: string, knows: (word: string) => boolean): boolean {
  return (typed.match(/\S+/g) ?? []).every((token) => !/\p{L}/u.test(token) || stays(token, knows));
}

function stays(token: string, knows: (word: string) => boolean): boolean {
  return /\p{Ll}\p{Lu}/u.test(token) || token.match(/\p{L}+/gu)?.every(knows) === true;
}

/**
 * What the model is given of a query: its text without operators, and its bare words. Those lack the frame of a
 * question, and have each name from the code in its parts. None if the model cannot read it.
 */
export function wordingsOf({ text, excluded }: Pick<Query, 'text' | 'excluded'>): string[] {
  const subject = (excluded.length > 0 ? text.replace(RULED_OUT, ' ') : text).replace(OPERATOR, ' ');
  if (!mayBeEnglish(subject)) return [];
  const bare = [...new Set(partsIn(subject))].filter((word) => !STOP_WORDS.has(word)).join(' ');
  return [...new Set([subject.replace(/\s+/g, ' ').trim(), bare])].filter(Boolean);
}

/** The direction of the vectors' sum, with length 1. */
export function meanOf([first = new Float32Array(), ...others]: readonly Float32Array[]): Float32Array {
  const sum = first.map((value, n) => others.reduce((total, other) => total + (other[n] as number), value));
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}
