import fc from 'fast-check';
import * as s from '../../fixtures/stores.js';

const text = fc.constantFrom('', 'a', 'größe 🙂', '"kind":"EnvironmentVariablesUpdatedEvent"', '{"kind":"x"}\n\\');
/** Long enough for the reader's fast path, or not. */
const bulk = fc.tuple(text, fc.constantFrom(0, 1100, 1101)).map(([start, length]) => start.padEnd(length, '.'));
const stepId = fc.constantFrom('a', 'b', 'c');
const status = fc.constantFrom('IN_PROGRESS', 'IN_PROGRESS', 'COMPLETED', 'FAILED');

const command = fc
  .tuple(stepId, status, bulk)
  .map(([id, status, output]) => s.terminal(id, 'make', { status, output }));
const block = fc.oneof(
  { arbitrary: command, weight: 6 },
  fc.tuple(stepId, bulk).map(([id, text]) => s.markdown(id, text)),
  fc.tuple(stepId, text).map(([id, text]) => s.chunk(id, text)),
  fc.tuple(stepId, bulk).map(([id, text]) => s.result(id, text)),
  fc.tuple(stepId, bulk).map(([id, text]) => s.changed(id, s.change('f', 'old', text))),
  stepId.map((id) => s.changed(id)),
  stepId.map((id) => s.viewed(id, 'f', 'g')),
);
const noise = fc.oneof(
  text.map((status) => ({ kind: 'AgentCurrentStatusUpdatedEvent', status })),
  bulk.map((value) => ({ kind: 'EnvironmentVariablesUpdatedEvent', env: [{ key: 'K', value }] })),
);
const step = fc.oneof(
  { arbitrary: block.map((event) => [s.live(event)]), weight: 6 },
  { arbitrary: block.map((event) => [s.live(event), s.replay(event)]), weight: 2 },
  block.map((event) => [s.replay(event)]),
  noise.map((event) => [s.live(event)]),
  fc.constant([s.live(s.usage('m', 1, 2, 3))]),
  fc.tuple(stepId, bulk).map(([id, text]) => [s.prompt(id, text)]),
);

/** Events in any order, as no real log has them: few step ids, so that updates collide. */
export const wildEvents: fc.Arbitrary<s.Fields[]> = fc
  .array(step, { maxLength: 40, size: 'max' })
  .map((steps) => steps.flat());

/** The updates of one step, as Junie writes them. */
const lifeCycle = fc.tuple(fc.nat(4), fc.nat(3), text).map(([sort, updates, words]) => (id: string): s.LogEvent[] => {
  const times = (make: (n: number) => s.LogEvent): s.LogEvent[] => Array.from({ length: updates }, (_, n) => make(n));
  const running = (n: number): s.LogEvent =>
    s.terminal(id, 'make', { status: 'IN_PROGRESS', output: 'x'.repeat(n * 700) });
  return (
    [
      [...times(running), s.terminal(id, 'make', { exitCode: 0, output: words })],
      [...times(running), running(updates)],
      [{ kind: 'ToolBlockUpdatedEvent', stepId: id, text: 'Open', status: 'IN_PROGRESS' }, s.viewed(id, 'f', 'g')],
      [...times(() => s.chunk(id, words)), s.chunk(id, 'Done.')],
      [s.changed(id, s.change('f', 'old', words))],
    ][sort] ?? []
  );
});

/** Whole tasks: a prompt, steps that run in parallel, a result, and the replay. */
export const orderlyEvents: fc.Arbitrary<s.Fields[]> = fc
  .array(fc.tuple(fc.array(lifeCycle, { maxLength: 4 }), fc.infiniteStream(fc.nat())), { minLength: 1, maxLength: 3 })
  .map((tasks) =>
    tasks.flatMap(([cycles, picks], task) => {
      const steps = cycles.map((cycle, n) => cycle(`${task}-${n}`));
      const result = s.result(`${task}-result`, 'Done.', { changes: [s.change('f', 'old', 'new')] });
      const replay = [...steps.flatMap((updates) => updates.slice(-1)), result].map(s.replay);
      const live: s.LogEvent[] = [];
      for (let open = steps; open.length > 0; open = open.filter((updates) => updates.length > 0)) {
        live.push(...(open[picks.next().value % open.length]?.splice(0, 1) ?? []));
      }
      const work = [s.usage('m', 1, 2, 3), ...live, result].map((event) => s.live(event));
      return [s.prompt(`${task}`, 'go'), ...work, ...replay];
    }),
  );
