import type { Facts } from '../../pipeline/model.js';
import { below } from '../../pipeline/paths/logged-paths.js';
import { withFolders } from '../../pipeline/projects/folders.js';
import { claims } from '../decoders/claim.js';
import { type Fields, fieldsOf, isoTimeOf, nonBlankOf } from '../io/fields.js';
import { branchOf } from './log-line.js';

// How far each kind of line is trusted for a session's facts. A sub-agent can run in another folder and on another branch.
export const FROM_HISTORY = -1;
const FROM_SUBAGENT = 0;
const FROM_LOG = 1;
const FROM_AI_TITLE = 2;
const FROM_RENAME = 3;

interface Checkout {
  projectDir: string | null;
  gitBranch: string | null;
}

/** Gathers what a session's lines say about the session itself. */
export class LogFacts {
  #id: string | null;
  readonly #checkout: Checkout = { projectDir: null, gitBranch: null };
  readonly #subagentCheckout: Checkout = { projectDir: null, gitBranch: null };
  readonly #folders = new Set<string | null>();
  #createdAt: number | null = null;
  #parent: string | null = null;
  /** The folder that each worktree was made from. */
  readonly #worktrees = new Map<string, string>();
  #customTitle: string | null = null;
  #aiTitle: string | null = null;
  /** Old titles, by the line that they sum up. Many are of other sessions. */
  readonly #summaries = new Map<string, string | null>();

  constructor(id: string | null) {
    this.#id = id;
  }

  get sessionId(): string | null {
    return this.#id === null ? null : `claude:${this.#id}`;
  }

  addOwn(record: Fields): void {
    noteCheckout(this.#checkout, record);
    this.addFolder(record);
    // A fork's first timed line is usually its own. Where it is a copy, the fork is at least as young as its last copy.
    this.#createdAt ??= isoTimeOf(record.timestamp);
    const parent = this.#copiedFrom(record);
    if (parent !== null) {
      this.#parent = parent;
      this.#createdAt = Math.max(this.#createdAt ?? 0, isoTimeOf(record.timestamp) ?? 0) || null;
    }
    if (record.type === 'custom-title') this.#customTitle = nonBlankOf(record.customTitle);
    else if (record.type === 'ai-title') this.#aiTitle = nonBlankOf(record.aiTitle) ?? this.#aiTitle;
    else if (record.type === 'worktree-state') this.#noteWorktree(fieldsOf(record.worktreeSession));
    else if (record.type === 'summary')
      this.#summaries.set(nonBlankOf(record.leafUuid) ?? '', nonBlankOf(record.summary));
  }

  addSubagent(record: Fields): void {
    this.#id ??= nonBlankOf(record.sessionId);
    noteCheckout(this.#subagentCheckout, record);
    this.addFolder(record);
  }

  addFolder({ cwd }: Fields): void {
    this.#folders.add(nonBlankOf(cwd));
  }

  isCopy(record: Fields): boolean {
    return this.#copiedFrom(record) !== null;
  }

  /** `lines` names the session's own lines. */
  claims(lines: ReadonlySet<string>): Facts {
    const summary = [...this.#summaries].findLast(([leaf]) => lines.has(leaf))?.[1];
    const forkedFrom = this.#parent && `claude:${this.#parent}`;
    const { projectDir } = this.#checkout;
    const checkout = [...this.#worktrees].find(([folder]) => projectDir && below(folder, projectDir) !== null)?.[1];
    const facts = {
      ...claims([FROM_SUBAGENT], this.#subagentCheckout),
      ...claims([FROM_LOG], { ...this.#checkout, checkout, title: summary, createdAt: this.#createdAt, forkedFrom }),
      ...claims([FROM_AI_TITLE], { title: this.#aiTitle }),
      ...claims([FROM_RENAME], { title: this.#customTitle }),
    };
    return withFolders(facts, [...this.#folders, ...this.#worktrees.values()]);
  }

  #noteWorktree({ worktreePath, originalCwd }: Fields): void {
    const folder = nonBlankOf(worktreePath);
    const origin = nonBlankOf(originalCwd);
    if (folder !== null && origin !== null && below(folder, origin) === null) this.#worktrees.set(folder, origin);
  }

  /** The other session that a line of the conversation names as its source. Each version names it in its own way. */
  #copiedFrom(record: Fields): string | null {
    if (record.type !== 'user' && record.type !== 'assistant') return null;
    const named = sessionNamedBy(record);
    return named === this.#id ? null : named;
  }
}

/** The first folder and branch count: the agent can leave both. */
function noteCheckout(checkout: Checkout, record: Fields): void {
  checkout.projectDir ??= nonBlankOf(record.cwd);
  checkout.gitBranch ??= branchOf(record);
}

/** The session that wrote a line first. */
export function sessionNamedBy(record: Fields): string | null {
  return nonBlankOf(fieldsOf(record.forkedFrom).sessionId ?? record.requestSessionId ?? record.sessionId);
}
