import * as s from '../../../fixtures/stores.js';
import type { StoreFixture } from '../../support/store-fixture.js';
import { work } from './junie.js';

const TASK_LOG = 'Ide/aia-task-history/c.events';
const WORKSPACE = 'Ide/workspace/w.xml';

export const STORES: StoreFixture[] = [
  {
    name: 'a task log',
    format: 'log',
    file: TASK_LOG,
    render: (words, note) => ({
      [TASK_LOG]: s.taskLog(
        words.flatMap((word, turn) => [
          s.taskPrompt(4 * turn, `ask ${word}`),
          ...work(word, note).map((block, n) => s.taskBlock(4 * turn + 1 + Math.floor(n / 2), block)),
        ]),
      ),
    }),
  },
  {
    name: 'a workspace file',
    format: 'xml',
    file: WORKSPACE,
    render: (words, note) => ({
      [WORKSPACE]: s.workspace(
        words.map((word) =>
          s.chat(word, [s.asked('m1', `ask ${word}`), s.answered('m2', `answer ${word}`), s.asked('m3', note)], {
            title: note,
          }),
        ),
      ),
    }),
  },
];
