import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { TERMINAL_TOOL } from '../calls/terminal-tool.js';
import { type Fields, fieldsOf, textOf } from '../io/fields.js';
import type { LatestSteps, LoggedStep, Watch, WatchedKind } from '../live.js';
import { TERMINAL } from './peek.js';

const TAIL_BYTES = 8 * 2 ** 20;
/** So much of what was read last tells whether the log was written anew since. */
const SEAM_BYTES = 1024;

/** Only a line with one of these can hold such a step. In logged text the closing quote would be escaped. */
const MARKS: Readonly<Record<WatchedKind, readonly string[]>> = {
  command: [`${TERMINAL}"`, `${TERMINAL_TOOL}"`],
  compaction: ['ContextCompactionBlockUpdatedEvent"'],
};

type Span = readonly [start: number, end: number];
type Read = (...span: Span) => Buffer;

/** How far the log was read, and the lines before that which still matter. It holds none of the log's text. */
type Bookmark = { readonly end: number; readonly seam: number } & { readonly [kind in WatchedKind]?: Span | undefined };

/** A finished step and its line. Both are absent for a command that plainly passed. */
interface Found {
  readonly step?: LoggedStep;
  readonly span?: Span;
}

/**
 * Junie has no hook after a tool or before a compaction, so both are learnt from the end of its log. This runs before
 * every tool call, so it reads only what the log has gained, and loads the decoders only for a step that may matter.
 */
export async function latestSteps(log: string, { since, isBelieved }: Watch = {}): Promise<LatestSteps> {
  const file = openSync(log, 'r');
  try {
    const read: Read = (start, end) => {
      const buffer = Buffer.allocUnsafe(end - start);
      return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
    };
    const { size } = fstatSync(file);
    const known = bookmarkIn(since, size, read);
    const from = Math.max(known?.end ?? 0, size - TAIL_BYTES);
    const gained = read(from, size);
    const latest = async (kind: WatchedKind): Promise<Found> => {
      const span = known?.[kind];
      const found = await newest(gained, from, kind, isBelieved);
      return found ?? (span && (await newest(read(...span), span[0], kind, isBelieved))) ?? {};
    };
    const found = { command: await latest('command'), compaction: await latest('compaction') };
    // A line that is still being written is read again.
    const end = from + gained.lastIndexOf('\n') + 1;
    const place = { end, seam: seamAt(end, read) };
    return {
      command: found.command.step ?? null,
      compaction: found.compaction.step ?? null,
      bookmark: (open) =>
        JSON.stringify({ ...place, ...Object.fromEntries(open.map((kind) => [kind, found[kind].span])) }),
    };
  } finally {
    closeSync(file);
  }
}

function bookmarkIn(text: string | null | undefined, size: number, read: Read): Bookmark | null {
  const { end, seam, command, compaction } = recordIn(text ?? '');
  if (typeof end !== 'number' || end > size || seam !== seamAt(end, read)) return null;
  const spanOf = (value: unknown): Span | undefined => (Array.isArray(value) ? [value[0], value[1]] : undefined);
  return { end, seam, command: spanOf(command), compaction: spanOf(compaction) };
}

function seamAt(end: number, read: Read): number {
  return read(Math.max(0, end - SEAM_BYTES), end).reduce((hash, byte) => Math.imul(hash ^ byte, 0x1000193), 1);
}

/** A replay keeps the order of the steps, and a line that is cut at either end of `bytes` does not parse. */
async function newest(
  bytes: Buffer,
  offset: number,
  kind: WatchedKind,
  isBelieved: Watch['isBelieved'],
): Promise<Found | null> {
  for (const [start, end] of linesBackwards(bytes, MARKS[kind])) {
    const block = fieldsOf(fieldsOf(recordIn(bytes.toString('utf8', start, end)).event).agentEvent);
    if (kind === 'command' && block.kind === TERMINAL) {
      // The command that this hook precedes may be logged as running already.
      if (block.status === 'IN_PROGRESS' && (block.exitCode ?? null) === null) continue;
      if (block.status === 'COMPLETED' && block.exitCode === 0 && isBelieved?.(textOf(block.command) ?? '')) return {};
    }
    if (block.kind === undefined) continue;
    const step = (await import('./logged-step.js')).stepIn(block);
    if (step?.kind === kind && step.status !== 'running') return { step, span: [offset + start, offset + end] };
  }
  return null;
}

function* linesBackwards(bytes: Buffer, marks: readonly string[]): Iterable<Span> {
  let places = marks.map((mark) => ({ mark, at: bytes.lastIndexOf(mark) }));
  const last = (): number => Math.max(...places.map(({ at }) => at));
  for (let at = last(); at >= 0; at = last()) {
    const [start, end] = [bytes.lastIndexOf('\n', at) + 1, bytes.indexOf('\n', at)];
    yield [start, end < 0 ? bytes.length : end];
    const before = bytes.subarray(0, start);
    places = places.map(({ mark, at }) => ({ mark, at: at < start ? at : before.lastIndexOf(mark) }));
  }
}

function recordIn(line: string): Fields {
  try {
    return fieldsOf(JSON.parse(line.trim()));
  } catch {
    return {};
  }
}
