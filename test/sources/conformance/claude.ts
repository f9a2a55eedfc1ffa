import * as c from '../../../fixtures/claude-log.js';
import type { StoreFixture } from '../../support/store-fixture.js';

const file = `${c.PROJECT}/one.jsonl`;

const turn = (word: string, note: string): c.Line[] => [
  c.user(`ask-${word}`, `ask ${word}`),
  c.assistant(`think-${word}`, { type: 'thinking', thinking: note }, { model: note }),
  ...c.bash(`make-${word}`, `make ${note}`, note),
  ...c.read(`read-${word}`, `/src/${note}.txt`, note),
  c.call(`write-${word}`, 'Write', { file_path: `/src/${note}.txt`, content: note }),
  c.result(`write-${word}`, 'File created', { type: 'create' }),
  c.call(`mcp-${word}`, `mcp__ ${note}`, { note }),
  c.result(`mcp-${word}`, note),
  c.answer(`answer-${word}`, `answer ${word}`),
];

export const STORES: StoreFixture[] = [
  {
    name: 'a log',
    format: 'log',
    file,
    render: (words, note) => ({
      [file]: c.log('one', [{ type: 'ai-title', aiTitle: note }, ...words.flatMap((word) => turn(word, note))], {
        cwd: `/src/${note}`,
        gitBranch: note,
      }),
    }),
  },
];
