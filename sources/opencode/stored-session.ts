import type { ReadReport } from '../../pipeline/read-report.js';
import type { Fields } from '../io/fields.js';

/** The ways in which sessions have been stored: JSON files, the tables of 1.x and Kilo, and those of 2.x. */
export const GENERATION = { tree: 0, v1: 1, v2: 2 } as const;

/** A session as one generation has it. A sub-agent's work is a session of its own. */
export interface StoredSession {
  readonly id: string;
  /** The name of its database, or null in the tree. */
  readonly database: string | null;
  readonly generation: (typeof GENERATION)[keyof typeof GENERATION];
  /** The session that started this one as a sub-agent. */
  readonly parentId: string | null;
  readonly forkedFrom: string | null;
  readonly directory: string | null;
  /** The main checkout, if `directory` is in a worktree. */
  readonly checkout: string | null;
  readonly title: string | null;
  /** Of the program that began it. */
  readonly version: string | null;
  readonly createdAt: number | null;
  readonly updatedAt: number | null;
  /** What an upgrade left behind in the tables of 1.x. */
  readonly original?: StoredSession | undefined;
  /** Differs once a message has changed, which `updatedAt` can miss. Undefined, with a problem, if it cannot be read. */
  state(report: ReadReport): string | undefined;
  messages(report: ReadReport): Iterable<Message>;
}

export interface Message {
  readonly id: string;
  /** `user` or `assistant`, and in 2.x several more. */
  readonly type: string | null;
  readonly createdAt: number | null;
  readonly updatedAt: number | null;
  readonly data: Fields;
  /** Its content, in order. Null stands for a part that could not be read. */
  readonly parts: readonly (Fields | null)[];
}
