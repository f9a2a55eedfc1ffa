import { expect, test } from 'vitest';
import { countsOf, figuresOf } from '../../bench/replay/figures.js';
import { readHistory } from '../../bench/replay/history.js';
import { replay } from '../../bench/replay/replay.js';
import { type Beat, ran, useHistory } from '../support/history.js';

const morning: Beat[] = [
  'go on',
  ran('make migrate', 2, 'error: the ledger database refused the connection'),
  ran('docker compose up -d'),
  ran('make migrate'),
];
const { world } = useHistory({ a: morning, b: morning, c: morning, d: ['go on', ran('make migrate')] });

test('each session is told only of those before it, and the counts can miss a target', async () => {
  const sessions = await replay(world.db, await readHistory(world.db));
  expect(sessions.map(({ told }) => told.map(({ kind, cites }) => `${kind} ${cites}`))).toEqual([
    [],
    ['digest junie:a', 'fix junie:a'],
    ['digest junie:b,junie:a', 'command junie:b'],
    ['digest junie:c,junie:b,junie:a', 'command junie:c'],
  ]);
  const counts = countsOf([sessions]);
  expect(counts).toMatchObject({ warnedThatFailed: [1, 2], curesTold: [1, 1], spoke: { prompt: [0, 4], fix: [1, 3] } });
  expect(figuresOf(counts).filter(([, measured, limit]) => measured > limit)).toEqual([]);

  // A note that names the error and not what was done is no cure.
  const vague = sessions.map((session) => ({
    ...session,
    told: session.told.map((note) => ({ ...note, text: note.text.replace(/^Next: .*/ms, '') })),
  }));
  expect(figuresOf(countsOf([vague])).at(-1)).toEqual(['known cures missed, of every three', 3, 1]);
});
