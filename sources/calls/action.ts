import { type Fields, fieldsOf, nonBlankOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import type { FileEdit } from './file-edit.js';

/** The call behind an action. A log that tells only of the work, such as a block of Junie's, has none. */
interface Called {
  readonly tool?: string | null;
  /** The arguments, in the structure that the log gives them. */
  readonly input?: unknown;
  /** The file that the call is filed under if it is kept as a plain tool. */
  readonly namedFile?: string | null;
}

export interface Run extends Called {
  readonly type: 'run';
  readonly command: string | null;
  /** What the model says the command is for. */
  readonly purpose?: string | null;
  /** The person ran it, as after `!`. */
  readonly byPerson?: boolean;
}

export interface Read extends Called {
  readonly type: 'read';
  readonly path: string | null;
  /** Neither is given for a whole file. */
  readonly firstLine?: number | null;
  readonly lastLine?: number | null;
}

export interface Edit extends Called {
  readonly type: 'edit';
  readonly files: readonly FileEdit[];
}

export interface Ask extends Called {
  readonly type: 'ask';
  /** Each of the `options` is a text, or has a `title` or `label` and a `description`. */
  readonly questions: readonly { readonly question?: unknown; readonly options?: unknown }[];
}

export interface Plan extends Called {
  readonly type: 'plan';
  readonly text?: unknown;
  /** A list of `{content, status}`, also spelt `{step, status}`. */
  readonly todos?: unknown;
}

export interface Other extends Called {
  readonly type: 'other';
  readonly tool: string | null;
}

/** What an agent asked for. A reader translates its log's calls to these, and `callItems` makes the entries. */
export type Action = Run | Read | Edit | Ask | Plan | Other;

/** `refused`: the person or a hook declined it, or it never started. `cancelled`: it was stopped on its way. */
export type Ending = 'running' | 'done' | 'failed' | 'refused' | 'cancelled' | 'unstated';

/** What came of an action. */
export interface ActionResult {
  readonly ending: Ending;
  /** The log's own word for an ending that is none of ours. */
  readonly word?: string | null;
  readonly output?: string | null;
  readonly exitCode?: number | null;
  /** The agent cut the output. */
  readonly truncated?: boolean;
  /** The id under which a command runs on in the background. */
  readonly job?: string;
  /** The agent's own sentence on how it went. */
  readonly note?: string | null;
  /** What the person answered: a text, or the list of what they chose. */
  readonly replies?: readonly { readonly question: unknown; readonly answer: unknown }[];
}

export const RUNNING: ActionResult = { ending: 'running' };
export const DONE: ActionResult = { ending: 'done' };
export const UNSTATED: ActionResult = { ending: 'unstated' };

const ENDINGS: ReadonlyMap<unknown, Ending> = new Map([
  ['in_progress', 'running'],
  ['running', 'running'],
  ['completed', 'done'],
  ['failed', 'failed'],
  ['rejected', 'refused'],
  ['declined', 'refused'],
  ['cancelled', 'cancelled'],
  ['canceled', 'cancelled'],
]);

/** The ending that a log gives as a word, in any case. */
export function statedEnding(status: unknown): ActionResult {
  const word = nonBlankOf(status)?.toLowerCase() ?? null;
  const ending = ENDINGS.get(word);
  return ending ? { ending } : { ending: 'unstated', word };
}

/** A read of `count` lines from the line `offset`, which models also give as 0 for the first. */
export function readFrom(path: string | null, offset: number | null, count: number | null): Read {
  const firstLine = offset === 0 ? 1 : offset;
  return { type: 'read', path, firstLine, lastLine: count === null ? null : (firstLine ?? 1) + count - 1 };
}

/** The arguments of an MCP call, which some agents log as JSON in a string. */
export function argumentsOf(input: unknown): Fields {
  return fieldsOf(typeof input === 'string' ? parseRecord(input) : input);
}
