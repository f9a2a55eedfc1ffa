import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import type { Draft } from '../../../pipeline/model.js';
import { ReadReport } from '../../../pipeline/read-report.js';
import { SessionFold } from '../../../pipeline/stages/fold.js';
import { splitLines } from '../../../sources/io/lines.js';
import { EventDecoder } from '../../../sources/junie/events.js';
import { peek } from '../../../sources/junie/peek.js';
import { parseLines } from '../../../sources/junie/records.js';
import { orderlyEvents, wildEvents } from '../../support/junie-logs.js';

const plain: typeof peek = () => ({ type: 'other' });

function read(
  log: string,
  classify: typeof peek,
  chunkBytes = 2 ** 30,
): { entries: Draft[]; damage: unknown[]; parsed: number } {
  const bytes = Buffer.from(log);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, n) =>
    bytes.subarray(n * chunkBytes, (n + 1) * chunkBytes),
  );
  const report = new ReadReport();
  const decoder = new EventDecoder(report);
  const fold = new SessionFold('junie:one');
  let parsed = 0;
  for (const lines of splitLines(chunks)) {
    const records = parseLines(lines, 'log', report, classify);
    parsed += records.length;
    fold.add({ sessionId: 'junie:one', updates: records.flatMap((record) => decoder.decode(record)) });
  }
  // A skipped replay leaves the revision of the update that it repeats.
  const revision = { time: null, ordinal: 0, reader: 0, size: 0 };
  const entries = fold.finish({ id: 'unit', readerVersion: 1 }).entries.map((entry) => ({ ...entry, revision }));
  return { entries, damage: report.problems, parsed };
}

const logs = fc.oneof(wildEvents, orderlyEvents).map((events) => s.junieLog(events));
const RUNS = { numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };

/** Changes one line, chosen by `at`, at a place chosen by `offset`. */
function spoil(log: string, at: number, offset: number, change: (front: string, back: string) => string): string {
  const lines = log.split(/(?<=\n)/);
  const line = lines[at % lines.length] ?? '';
  const place = offset % (line.length || 1);
  return lines.with(at % lines.length, change(line.slice(0, place), line.slice(place))).join('');
}

test('the fast path gives the rows of a plain parse, wherever the chunks end', () => {
  fc.assert(
    fc.property(logs, fc.integer({ min: 500, max: 60_000 }), (log, chunkBytes) => {
      expect(read(log, peek, chunkBytes).entries).toEqual(read(log, plain).entries);
    }),
    RUNS,
  );
});

test('it does so for every sequence of four updates to one step', () => {
  const command = (status: string, length: number): s.LogEvent =>
    s.terminal('a', 'make', { status, output: 'x'.repeat(length) });
  const finished = command('COMPLETED', 1100);
  const live = [
    command('IN_PROGRESS', 1100),
    command('IN_PROGRESS', 1200),
    finished,
    command('FAILED', 1),
    s.changed('a'),
  ];
  const events = [...live.map((block) => s.live(block)), s.replay(finished)];
  let sequences: s.Fields[][] = [[]];
  for (let n = 0; n < 4; n++) sequences = sequences.flatMap((front) => events.map((event) => [...front, event]));
  for (const log of sequences.map((sequence) => s.junieLog(sequence))) {
    expect(read(log, peek).entries).toEqual(read(log, plain).entries);
  }
});

test('it also reports the same lines that were cut, or glued to the next', () => {
  fc.assert(
    fc.property(logs, fc.nat(), fc.nat(), fc.constantFrom('\n', ''), (log, at, offset, ending) => {
      const damaged = spoil(log, at, offset, (front) => front + ending);
      const { entries, damage } = read(damaged, plain);
      expect(read(damaged, peek)).toMatchObject({ entries, damage });
    }),
    RUNS,
  );
});

test('it gives the same rows when a line is damaged in the middle', () => {
  fc.assert(
    fc.property(logs, fc.nat(), fc.nat(), (log, at, offset) => {
      const damaged = spoil(log, at, offset, (front, back) => `${front}\0${back}`);
      expect(read(damaged, peek).entries).toEqual(read(damaged, plain).entries);
    }),
    RUNS,
  );
});

test("it parses only a command's first and last update, and not its replay", () => {
  const update = (status: string, n: number): s.LogEvent =>
    s.terminal('a', 'make', { status, output: 'x'.repeat(2000 + n) });
  const snapshots = Array.from({ length: 50 }, (_, n) => s.live(update('IN_PROGRESS', n)));
  const end = update('COMPLETED', 50);
  expect(read(s.junieLog([...snapshots, s.live(end), s.replay(end)]), peek).parsed).toBe(2);
});

test('it knows a status line, and no line that only starts like one', () => {
  const line = s.junieLog([s.live({ kind: 'AgentCurrentStatusUpdatedEvent', status: 'Thinking…' })]);
  const lookAlikes = [line.replace('Thinking', '\\x'), line.replace('"status"', '"kind"'), line.replace('}}', '}')];
  const [lines = []] = splitLines([Buffer.from([line, ...lookAlikes].join(''))]);
  expect(lines.map((each) => peek(each).type)).toEqual(['noise', 'other', 'other', 'other']);
});
