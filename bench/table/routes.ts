import { setTimeout as sleep } from 'node:timers/promises';
import { HABIT } from '../history/sessions.js';
import { loadHistory } from '../history/upkeep.js';
import type { Viewer } from '../viewer.js';
import { type Call, type Group, longSession, requireIn, type Sized, slowest, timeRows, wordsOf } from './group.js';

interface Server {
  readonly history: Sized;
  readonly viewer: Viewer;
}

/** `input` is the address's parameters, or the body of a POST. */
type Question = readonly [input: Readonly<Record<string, string>>, expected: string | RegExp];

const QUESTIONS: Readonly<Record<string, (history: Sized, round: number) => Question>> = {
  'GET /': () => [{}, '<script'],
  'GET /api/state': () => [{}, '"is_empty":false'],
  'GET /api/staleness': () => [{}, '"sentence"'],
  'GET /api/choices': () => [{}, 'feature/'],
  'GET /api/sessions': () => [{ limit: '100' }, '"session_id"'],
  'GET /api/search': (h, round) => [{ q: wordsOf(h, round, 30, 300) }, '"snippet"'],
  'GET /api/sessions/:id': () => [{ limit: '200' }, '"entry_id"'],
  'GET /api/sessions/:id/map': () => [{}, 'voucher'],
  'GET /api/sessions/:id/find': (h, round) => [{ q: wordsOf(h, round, 30) }, /":\d/],
  'GET /api/sessions/:id/resume': () => [{}, '--resume'],
  'GET /api/sessions/:id/brief': () => [{}, 'voucher'],
  'GET /api/sessions/:id/patch': () => [{}, HABIT.file],
  'GET /api/sessions/:id/label': (h) => [{}, longSession(h)],
  'GET /api/sessions/:id/whole': () => [{ start: 'the voucher', seq: '0', side: 'after' }, HABIT.prompt],
  'GET /api/sessions/:id/html': () => [{}, HABIT.prompt],
  'GET /api/files': () => [{}, HABIT.file],
  'GET /api/changes': () => [{ path: HABIT.file }, '@@'],
  'GET /api/why': ({ truth }) => [{ target: truth.line }, truth.writer],
  'GET /api/lessons': ({ truth }) => [{ project: truth.repo }, HABIT.remedy],
  'GET /api/errors': () => [{}, '"failures"'],
  'POST /api/fixes': () => [{ error: HABIT.error }, HABIT.remedy],
  'GET /api/overview': () => [{}, '"key":"repo"'],
  'GET /api/schema': () => [{}, 'entries'],
  'POST /api/sql': () => [{ sql: 'SELECT kind, count(*) FROM entries GROUP BY kind' }, 'prompt'],
  'GET /api/status': () => [{}, 'cline'],
  'POST /api/update': () => [{}, '"phase":"running"'],
};

const CALLS = Object.fromEntries(
  Object.entries(QUESTIONS).map(([route, questionOf]): [string, Call<Server>] => [
    route,
    async ({ history, viewer }, round) => {
      const [input, expected] = questionOf(history, round);
      const [method, path = ''] = route.replace(':id', longSession(history)).split(' ');
      const { seconds, text } = await (method === 'POST'
        ? viewer.ask(path, input)
        : viewer.ask(`${path}?${new URLSearchParams(input)}`));
      requireIn(text, expected, route);
      // A run that goes on would slow what is timed next.
      while ((await viewer.ask('/api/state')).text.includes('"phase":"running"')) await sleep(50);
      return seconds;
    },
  ]),
);

export const routes: Group = {
  name: 'Viewer routes',
  rows: Object.keys(CALLS),
  isQuick: (row) => row !== 'POST /api/sql',
  async time(history, rows) {
    loadHistory(history);
    await using viewer = await history.startViewer('--no-update');
    return await timeRows(CALLS, rows, { history, viewer }, slowest);
  },
};
