import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { junie } from '../../../sources/junie/source.js';
import { loadStates } from '../../support/scratch-store.js';

const NAME = 'session-260330-090000-ab12';
const untimed = (...events: s.Fields[]) => ({ [`${NAME}/events.jsonl`]: s.jsonl(events) });
const state = (currentDirectory: string) =>
  s.live({ kind: 'AgentStateUpdatedEvent', blob: JSON.stringify({ env: 'x'.repeat(2000), currentDirectory }) });

test('a log that names its folder only in its state takes the first that it names', async () => {
  const archive = await loadStates(
    junie,
    untimed(state(''), state('/src/zoo'), state('/tmp'), s.live(s.viewed('a', '/src/zoo/a.kt'))),
  );
  expect(archive.select('path')).toEqual([['a.kt']]);
});

test("each turn is dated by its prompt's id, in the zone that the index shows", async () => {
  const [first, later] = [Date.UTC(2026, 2, 30, 3, 30, 5), Date.UTC(2026, 3, 2, 10)];
  const archive = await loadStates(junie, {
    ...untimed(
      s.prompt('prompt-260330-090005-aaaa', 'start'),
      s.live(s.result('a', 'Started.')),
      s.prompt('prompt-260402-153000-bbbb', 'finish'),
      s.live(s.result('b', 'Finished.')),
    ),
    'index.jsonl': s.jsonl([{ sessionId: NAME, createdAt: first - 4300 }]),
  });
  expect(archive.select('occurredAt').flat()).toEqual([first, first + 1, later, later + 1]);
});

test('a time in seconds is read as one', async () => {
  const archive = await loadStates(junie, untimed({ ...s.prompt('p', 'go'), timestampMs: s.T0 / 1000 + 0.5 }));
  expect(archive.select('occurredAt')).toEqual([[s.T0 + 500]]);
});
