import * as s from '../../../fixtures/stores.js';
import type { StoreFixture } from '../../support/store-fixture.js';

/** A turn's blocks, as Junie's log and the IDE's task log both hold them. A step is logged as it starts and as it ends. */
export const work = (word: string, note: string): s.LogEvent[] => [
  s.terminal(`${word}-1`, `make ${note}`, { status: 'IN_PROGRESS' }),
  s.terminal(`${word}-1`, `make ${note}`, { exitCode: 0, output: note }),
  { ...s.changed(`${word}-2`), status: 'IN_PROGRESS' },
  s.changed(`${word}-2`, s.change(`${note}.txt`, 'a\n', `${note}\n`)),
  s.markdown(`${word}-3`, `answer ${word}`),
];

export const STORES: StoreFixture[] = [
  {
    name: 'a log',
    format: 'log',
    file: 'one/events.jsonl',
    render: (words, note) => ({
      'index.jsonl': s.jsonl([s.indexRow('one', `/src/${note}`, note)]),
      'one/events.jsonl': s.junieLog(
        words.flatMap((word) => [
          s.prompt(word, `ask ${word}`),
          ...[s.usage('m', 1, 2, 3), ...work(word, note)].map((block) => s.live(block)),
          ...work(word, note)
            .filter(({ status }) => status !== 'IN_PROGRESS')
            .map(s.replay),
        ]),
      ),
    }),
  },
];
