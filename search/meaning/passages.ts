import { type EntryKind, hasTraits, kindsWith } from '../../pipeline/kinds.js';
import { planIn } from '../../pipeline/text/speakers.js';
import { readable } from '../text/readable.js';
import { lettersIn, mayBeEnglish } from './language.js';

/** Raised when a session would be cut otherwise, so that its vectors are made again. */
export const PASSAGES_VERSION = '3';

/** Entries of other kinds make no difference to the passages. */
export const SPOKEN_KINDS: readonly EntryKind[] = kindsWith('message');

/** The `seq` of a title's passage. */
export const TITLE_SEQ = -1;

const CHARACTERS = 500;
const MOST_PER_MESSAGE = 6;
/** Only so much of a message is looked at. */
const HEAD_CHARACTERS = 20_000;
/** Fewer letters, as in "yes" or "go on", name no subject. */
const FEWEST_LETTERS = 12;

/** An entry, with the names that its columns have. */
export interface Spoken {
  readonly seq: number;
  readonly kind: string;
  readonly text: string | null;
  readonly generated: boolean;
  readonly subagent: string | null;
}

/** A piece of a conversation that gets one vector. */
export interface Passage {
  readonly seq: number;
  /** Its place in `cutMessage` of the entry's text. */
  readonly part: number;
  readonly text: string;
}

/** What a session was about: its title, what the person typed, and each turn's last answer. `entries` are in order. */
export function passagesOf(title: string | null, entries: readonly Spoken[]): Passage[] {
  const messages = [{ seq: TITLE_SEQ, text: title }, ...conversationOf(entries)];
  const seen = new Set<string>();
  return messages
    .flatMap(({ seq, text }) => cutMessage(text ?? '').map((piece, part) => ({ seq, part, text: piece })))
    .filter(({ text }) => !seen.has(text) && seen.add(text) && lettersIn(text) >= FEWEST_LETTERS && mayBeEnglish(text));
}

function conversationOf(entries: readonly Spoken[]): Spoken[] {
  const said: Spoken[] = [];
  let answer: Spoken | undefined;
  for (const entry of entries) {
    const { kind, text, generated, subagent } = entry;
    if (!text) continue;
    // A sub-agent's answer stands in where the agent gave none, as after a review that was delegated whole.
    if (hasTraits(kind, 'answer') && (subagent === null || answer?.subagent !== null)) answer = entry;
    if (!hasTraits(kind, 'person', 'message') || (subagent !== null && said.length > 0)) continue;
    if (answer) said.push(answer);
    answer = undefined;
    // A program's words count only where they set the task, or hand over a plan.
    if (!generated || said.length === 0 || planIn(text) !== null) said.push(entry);
  }
  return answer ? [...said, answer] : said;
}

/** The first pieces of a message's prose, each on one line. They end where a line does, or else at a space. */
export function cutMessage(text: string): string[] {
  const pieces: string[] = [];
  for (const line of proseLines(readable(text.slice(0, HEAD_CHARACTERS))).flatMap(wrap)) {
    const last = pieces.at(-1);
    if (last !== undefined && last.length + line.length < CHARACTERS) pieces[pieces.length - 1] = `${last} ${line}`;
    else if (pieces.length === MOST_PER_MESSAGE) break;
    else pieces.push(line);
  }
  return pieces.map((piece) => piece.toWellFormed());
}

/** The lines outside code fences, without the marks of Markdown that the model would spend tokens on. */
function proseLines(text: string): string[] {
  let isFenced = false;
  return text.split('\n').flatMap((line) => {
    const isFence = /^(?:`{3,}[^`]*$|~{3})/.test(line.trimStart());
    if (isFence) isFenced = !isFenced;
    if (isFence || isFenced) return [];
    const plain = line.replace(/[`*#|]+|[-=_─━]{3,}/g, (mark) => (/^[`*]/.test(mark) ? '' : ' '));
    return plain.replace(/\s+/g, ' ').trim() || [];
  });
}

function wrap(line: string): string[] {
  const lines: string[] = [];
  let start = 0;
  while (line.length - start > CHARACTERS) {
    const space = line.lastIndexOf(' ', start + CHARACTERS);
    const end = space > start ? space : start + CHARACTERS;
    lines.push(line.slice(start, end).trim());
    start = end;
  }
  return [...lines, line.slice(start).trim()];
}
