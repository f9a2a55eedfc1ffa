import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { HABIT } from '../history/sessions.js';
import { loadHistory } from '../history/upkeep.js';
import {
  type Call,
  type Group,
  LAST_MONTH,
  longSession,
  requireIn,
  type Sized,
  slowest,
  timeRows,
  wordsOf,
} from './group.js';

interface Server extends AsyncDisposable {
  readonly history: Sized;
  readonly client: Client;
}

type Question = readonly [input: Readonly<Record<string, string>>, expected: string];

const QUESTIONS: Readonly<Record<string, (history: Sized, round: number) => Question>> = {
  recall: (h, round) => [{ q: wordsOf(h, round, 30, 300) }, wordsOf(h, 0, 300 + 2 * round)],
  show: (h) => [{ q: longSession(h) }, 'page'],
  brief: (h) => [{ q: longSession(h) }, 'voucher'],
  how: () => [{ q: 'test' }, 'npm test'],
  fix: () => [{ q: HABIT.error }, HABIT.remedy],
  blame: () => [{ q: HABIT.file }, 'Ledger'],
  why: ({ truth }) => [{ q: truth.line, project: truth.repo }, truth.writer],
  digest: () => [{ since: LAST_MONTH }, 'Sessions:'],
  lessons: ({ truth }) => [{ project: truth.repo }, HABIT.remedy],
};

export async function startMcp(history: Sized): Promise<Server> {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ ...history.launch(['mcp']), cwd: history.truth.repo }));
  return { history, client, [Symbol.asyncDispose]: () => client.close() };
}

const CALLS = Object.fromEntries(
  Object.entries(QUESTIONS).map(([mode, questionOf]): [string, Call<Server>] => [
    `mcp ${mode}`,
    async ({ history, client }, round) => {
      const [input, expected] = questionOf(history, round);
      const began = performance.now();
      const { content, isError } = await client.callTool({ name: 'deja', arguments: { mode, ...input } });
      const seconds = (performance.now() - began) / 1000;
      if (isError) throw new Error(`The mode ${mode} failed: ${JSON.stringify(content)}`);
      requireIn(JSON.stringify(content), expected, `the mode ${mode}`);
      return seconds;
    },
  ]),
);

export const mcp: Group = {
  name: 'MCP modes',
  rows: Object.keys(CALLS),
  isQuick: () => true,
  async time(history, rows) {
    loadHistory(history);
    await using server = await startMcp(history);
    return await timeRows(CALLS, rows, server, slowest);
  },
};
