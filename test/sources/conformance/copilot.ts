import * as c from '../../../fixtures/copilot-log.js';
import type { StoreFixture } from '../../support/store-fixture.js';

const file = 'session-state/one/events.jsonl';

const turn = (word: string, note: string): c.LogEvent[] => [
  c.ask(`ask ${word}`, { attachments: [{ text: note, displayName: note, filePath: note }] }),
  c.record(1, 2, note),
  ...c.tool('a', 'bash', { command: `make ${note}`, description: note }, `${note}\n<exited with exit code 0>`),
  ...c.tool('b', 'create', { path: `/src/${note}.txt`, file_text: note }),
  ...c.tool('c', note, { note }, note),
  c.say(`answer ${word}`, { reasoningText: note }),
];

export const STORES: StoreFixture[] = [
  {
    name: 'a log',
    format: 'log',
    file,
    render: (words, note) => ({
      'session-state/one/workspace.yaml': `name: ${note}\n`,
      [file]: c.log([c.start(0, { cwd: `/src/${note}`, branch: note }), ...words.flatMap((word) => turn(word, note))]),
    }),
  },
];
