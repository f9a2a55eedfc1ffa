import { hasTraits } from '../kinds.js';
import type { Entry, Facts, Session } from '../model.js';
import { foldersOf, withFolders } from '../projects/folders.js';

// A chat that AI Assistant handed to an agent is in two stores. The agent's has more, unless its log was cut or cleaned.

/** As much of an entry as it takes to compare the two. */
export type Message = Pick<Entry, 'kind' | 'text'>;

/** What the agent's session lacks of one turn of the chat. */
export type Gap = 'nothing' | 'answer' | 'all';

interface Turn {
  readonly prompt: string;
  readonly answers: string[];
}

/** An agent logs a prompt with its attachments spelt out, and mentions of files rewritten. */
const SHARED_WORDS = 0.6;
const PROJECT_FACTS = ['projectDir', 'projectName'] as const;
/** Below any claim that a store makes. */
const FROM_THE_CHAT = [-1];
/** Above any. */
const FROM_THE_AGENT = [1000];

/** Stands for the source in the id of an agent's session, where the agent's name does not tell whose store has it. */
export const ANY_SOURCE = '*';

/** For each prompt of the chat, what the agent's session lacks of that turn. */
export function gapsOf(chat: readonly Message[], agent: readonly Message[]): Gap[] {
  const unmatched = turnsOf(agent);
  const answers = new Set(agent.filter(isAnswer).map(({ text }) => text?.trim()));
  return turnsOf(chat).map(({ prompt, answers: own }): Gap => {
    const equal = unmatched.findIndex((turn) => turn.prompt === prompt);
    const at = equal >= 0 ? equal : unmatched.findIndex((turn) => holdsMostOf(turn.prompt, prompt));
    const [match] = at >= 0 ? unmatched.splice(at, 1) : [];
    if (own.length > 0 && answers.has(own.at(-1))) return 'nothing';
    if (match) return own.length > 0 && match.answers.length === 0 ? 'answer' : 'nothing';
    // An agent takes a slash command for an order to itself, and logs no prompt.
    return /^\/[\w:-]+(\s|$)/.test(prompt) ? 'nothing' : 'all';
  });
}

/** Marks what the agent's session repeats, so that only the gaps show. A chat without any gap is hidden whole instead. */
export function withRepeatsMarked(chat: Session, gaps: readonly Gap[]): Session {
  const twin = gaps.some((gap) => gap !== 'nothing') ? (chat.facts.twin?.value ?? null) : null;
  let turn = -1;
  const entries = chat.entries.map((entry): Entry => {
    if (entry.kind === 'prompt' && entry.subagent === null) turn++;
    const gap = gaps[turn];
    return { ...entry, copyOf: gap === 'all' || (gap === 'answer' && isAnswer(entry)) ? null : twin };
  });
  return { ...chat, entries };
}

/** The agent's session takes the chat's IDE, title and project, where it has none. */
export function withChatFacts(agent: Facts, chat: Facts): Facts {
  const taken = { ...agent };
  for (const name of ['ide', 'title', ...PROJECT_FACTS] as const) {
    const claim = chat[name];
    if (claim && (taken[name]?.rank[0] ?? -1) < 0) taken[name] = { value: claim.value, rank: FROM_THE_CHAT };
  }
  return taken;
}

/** The chat takes the project of its agent's session, so that every rule on projects covers both halves. */
export function withAgentProject(chat: Facts, agent: Facts): Facts {
  const taken = { ...chat };
  for (const name of PROJECT_FACTS) {
    const claim = agent[name];
    if (claim && claim.value !== chat[name]?.value) taken[name] = { value: claim.value, rank: FROM_THE_AGENT };
  }
  return withFolders(taken, foldersOf(chat));
}

function isAnswer({ kind }: Message): boolean {
  return hasTraits(kind, 'answer');
}

function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const text = message.text?.trim() ?? '';
    if (message.kind === 'prompt') turns.push({ prompt: text, answers: [] });
    else if (isAnswer(message)) turns.at(-1)?.answers.push(text);
  }
  return turns;
}

function holdsMostOf(logged: string, typed: string): boolean {
  const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  const [held, wanted] = [wordsOf(logged), wordsOf(typed)];
  return [...wanted].filter((word) => held.has(word)).length >= SHARED_WORDS * wanted.size;
}
