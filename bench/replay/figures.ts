import type { NoteKind } from '../../recall/hooks/note.js';
import { curableFailures } from './cures.js';
import type { ReplayedSession } from './replay.js';

/** A count, and what it is a part of. */
export type Share = readonly [part: number, whole: number];

export interface ReplayCounts {
  /** For each kind of note: how often it came, of the times that it could have. */
  readonly spoke: Readonly<Record<Exclude<NoteKind, 'compaction'>, Share>>;
  /** Of a session and its sub-agents. */
  readonly medianBytes: number;
  readonly mostBytes: number;
  readonly warnedThatFailed: Share;
  readonly curesTold: Share;
}

/** Each history has its own sessions, since none could recall another's. */
export function countsOf(histories: readonly (readonly ReplayedSession[])[]): ReplayCounts {
  const sessions = histories.flat();
  const steps = sessions.flatMap((session) => session.steps);
  const notes = (kind: NoteKind) => sessions.flatMap(({ told }) => told.filter((note) => note.kind === kind));
  const among = (...kinds: string[]) => steps.filter(({ kind }) => kinds.includes(kind));
  const bytes = sessions
    .map(({ told }) => told.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0))
    .sort((a, b) => a - b);
  const warnings = notes('command');
  const curable = histories.flatMap(curableFailures);
  return {
    spoke: {
      digest: [sessions.filter(({ told }) => told.some(({ kind }) => kind === 'digest')).length, sessions.length],
      prompt: [notes('prompt').length, among('prompt').length],
      file: [notes('file').length, among('edit', 'file_view').length],
      command: [warnings.length, among('command').length],
      fix: [notes('fix').length, among('command').filter(({ outcome }) => outcome === 'failed').length],
    },
    medianBytes: bytes[bytes.length >> 1] ?? 0,
    mostBytes: bytes.at(-1) ?? 0,
    warnedThatFailed: [warnings.filter(({ step }) => step.outcome === 'failed').length, warnings.length],
    curesTold: [curable.filter(({ gotCure }) => gotCure).length, curable.length],
  };
}

export function describe({
  spoke,
  medianBytes,
  mostBytes,

  warnedThatFailed,
  curesTold,
}: ReplayCounts): string[] {
  const of = ([part, whole]: Share): string => `${part} of ${whole}`;
  return [
    `digests: ${of(spoke.digest)} sessions`,
    `notes at a prompt: ${of(spoke.prompt)}`,
    `notes on a file: ${of(spoke.file)} reads and edits`,
    `warnings: ${of(spoke.command)} commands`,
    `fixes: ${of(spoke.fix)} failures`,
    `bytes for a session: median ${medianBytes}, most ${mostBytes}`,
    `warned of, and failed: ${of(warnedThatFailed)}`,
    `cured twice before, and told the cure: ${of(curesTold)}`,
  ];
}

/** What is measured against each target, and its limit. Where there was nothing to count, nothing was missed. */
export function figuresOf(counts: ReplayCounts): [what: string, measured: number, limit: number][] {
  const missed = ([part, whole]: Share): number => (whole - part) / Math.max(whole, 1);
  const [notes, prompts] = counts.spoke.prompt;
  return [
    ['notes/prompts', notes / Math.max(prompts, 1), 0.1],
    ['median kB/session', counts.medianBytes / 1000, 3],
    ['false/all warnings', missed(counts.warnedThatFailed), 0.5],
    ['known cures missed, of every three', 3 * missed(counts.curesTold), 1],
  ];
}
