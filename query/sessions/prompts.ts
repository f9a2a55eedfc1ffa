import { groupBy } from '../../pipeline/lists.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { EXCERPTS } from '../excerpts.js';
import type { FileHistory, Reply } from './results.js';
import { IS_ANSWER, IS_REQUEST, stepsOf } from './session-steps.js';

/** The start of the prompt that asked for a turn's work. For "Yes, go on", that is the prompt before it. */
type AskedIn = (sessionNo: number, turn: number) => string | undefined;

/** What was asked for a turn, and the bare reply that set it going, if one did. */
export interface Request {
  readonly asked: string | null;
  readonly reply: Reply | null;
}

interface Prompt {
  readonly session_no: number;
  readonly seq: number;
  readonly turn: number;
  readonly text: string;
}

const CHARACTERS = EXCERPTS.asked;
/** A question and its choices are at the end of an answer. */
const ANSWER_END = 2000;
const SESSIONS_AT_ONCE = 50;
const MOST_ASKED = 3;
const LONGEST_BARE = 60;
/** Words that agree, refuse or choose, and name nothing. */
const BARE_WORDS = new Set(
  `yes yep yeah yup ok okay sure please pls go on ahead do it that this continue proceed retry try again no nope
   option both all and or the first second third last one with let lets for of them those these sounds looks good great
   fine lgtm agreed correct right thanks fix apply implement`.split(/\s+/),
);

function isBare({ text }: Prompt): boolean {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return text.length <= LONGEST_BARE && words.every((word) => BARE_WORDS.has(word) || /^\d{0,2}[a-z]?$/.test(word));
}

/** Reads what was asked in these sessions, up to a turn. */
export async function readAsked(db: Database, sessionNos: readonly number[], lastTurn: number): Promise<AskedIn> {
  const promptsUpTo = await readPrompts(db, sessionNos, lastTurn);
  return (sessionNo, turn) => askedAmong(promptsUpTo(sessionNo, turn));
}

/** Reads the requests of some turns of each session. */
export async function readRequests(
  db: Database,
  turns: ReadonlyMap<number, readonly number[]>,
): Promise<(sessionNo: number, turn: number) => Request> {
  const lastTurn = [...turns.values()].flat().reduce((last, turn) => Math.max(last, turn), 0);
  const promptsUpTo = await readPrompts(db, [...turns.keys()], lastTurn);
  const replies = new Map<Prompt | undefined, Reply>();
  for (const [sessionNo, own] of turns) {
    const bare = own.flatMap((turn) => promptsUpTo(sessionNo, turn).slice(-1)).filter(isBare);
    if (bare.length === 0) continue;
    const before = `turn IN (${bare.flatMap(({ turn }) => [turn - 1, turn]).join()}) AND subagent IS NULL`;
    const answers = await db.rows<{ seq: number; turn: number; text: string }>(
      `SELECT seq, turn, right(text, ${ANSWER_END}) AS text FROM ${stepsOf([sessionNo], before)}
       WHERE (${IS_ANSWER} OR kind = 'question') AND text <> '' ORDER BY seq`,
    );
    for (const prompt of bare) {
      const answer = answers.findLast(({ seq, turn }) => seq < prompt.seq && turn >= prompt.turn - 1);
      const text = prompt.text.trim();
      if (answer) replies.set(prompt, { question: questionIn(answer.text, text), text });
    }
  }
  return (sessionNo, turn) => {
    const prompts = promptsUpTo(sessionNo, turn);
    return { asked: askedAmong(prompts) ?? null, reply: replies.get(prompts.at(-1)) ?? null };
  };
}

/** The first few requests, each once. */
export function summaryOf(requests: readonly Request[]): Pick<FileHistory, 'asked' | 'replies'> {
  const asked = [...new Set(requests.flatMap(({ asked }) => asked ?? []))].slice(0, MOST_ASKED);
  const replies = requests.flatMap(({ reply, asked: after }) =>
    reply && after !== null && asked.includes(after) ? { ...reply, asked: after } : [],
  );
  return { asked, ...(replies.length > 0 && { replies: replies.slice(0, MOST_ASKED) }) };
}

function askedAmong(prompts: readonly Prompt[]): string | undefined {
  return (prompts.findLast((prompt) => !isBare(prompt)) ?? prompts.at(-1))?.text;
}

/** The last line that asks something, with the choices that the reply names. Where none asks, the last line. */
function questionIn(answer: string, reply: string): string {
  const lines = answer.split('\n').flatMap((line) => line.trim() || []);
  const labels = new Set(reply.toLowerCase().match(/\b(?:\d{1,2}|[a-e])\b/g));
  const labelOf = (line: string) => /^[-*#|( ]{0,8}(?:option )?(\d{1,2}|[a-e])\**[.):]/i.exec(line)?.[1]?.toLowerCase();
  const choices = [...labels].flatMap((label) => lines.findLast((line) => labelOf(line) === label) ?? []);
  const asking = lines.findLast((line) => /\?(?![\w=])/.test(line)) ?? (choices.length > 0 ? '' : lastProse(lines));
  const question = asking.length > CHARACTERS ? `…${[...asking].slice(-CHARACTERS).join('')}` : asking;
  const chosen = choices.filter((line) => line !== asking).map((line) => [...line].slice(0, CHARACTERS).join(''));
  return [question, ...chosen].filter(Boolean).join(' ');
}

/** The last line, or the one that leads in to the code block that ends the answer. */
function lastProse(lines: readonly string[]): string {
  const opening = lines.at(-1) === '```' ? lines.slice(0, -1).findLastIndex((line) => line.startsWith('```')) : -1;
  return (opening > 0 ? lines[opening - 1] : lines.at(-1)) ?? '';
}

async function readPrompts(db: Database, sessionNos: readonly number[], lastTurn: number) {
  const batches: Prompt[][] = [];
  for (let at = 0; at < sessionNos.length; at += SESSIONS_AT_ONCE) {
    const steps = stepsOf(sessionNos.slice(at, at + SESSIONS_AT_ONCE), `kind = 'prompt' AND turn <= ${lastTurn}`);
    const select = `SELECT session_no, seq, turn, left(text, ${CHARACTERS}) AS text FROM ${steps}`;
    batches.push(await db.rows(`${select} WHERE ${IS_REQUEST} AND text IS NOT NULL ORDER BY seq`));
  }
  const prompts = groupBy(batches.flat(), ({ session_no }) => session_no);
  return (sessionNo: number, turn: number): Prompt[] =>
    prompts.get(sessionNo)?.filter((prompt) => prompt.turn <= turn) ?? [];
}
