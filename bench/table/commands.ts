import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '../figures.js';
import { HABIT } from '../history/sessions.js';
import { forgetOne, importAll, loadHistory } from '../history/upkeep.js';
import { type Call, type Group, LAST_MONTH, longSession, requireIn, type Sized, timeRows, wordsOf } from './group.js';
import { HOOK_CALLS } from './hooks.js';
import { startMcp } from './mcp.js';

type Question = readonly [args: readonly string[], expected: string | RegExp];

const asks =
  (questionOf: (history: Sized, round: number) => Question): Call =>
  (history, round) => {
    const [args, expected] = questionOf(history, round);
    const { seconds, stdout } = history.command(args);
    requireIn(stdout, expected, args.join(' '));
    return seconds;
  };

const shows = (expected: string, ...flags: string[]): Call =>
  asks((h) => [['show', longSession(h), ...flags], expected]);
const searches = (...ranks: number[]): Call =>
  asks((h, round) => [['search', wordsOf(h, round, ...ranks)], wordsOf(h, 0, (ranks[0] ?? 0) + round * ranks.length)]);
const explains = (targetOf: (history: Sized) => string): Call =>
  asks((h) => [['why', targetOf(h), '--repo', h.truth.repo], h.truth.writer.replace('junie:', '')]);

const READING: Readonly<Record<string, Call>> = {
  'search, rare': searches(9000),
  'search, common': searches(0, 1, 2),
  'search, phrase': asks((h) => [['search', `"${wordsOf(h, 0, 0, 1)}"`], wordsOf(h, 0, 1)]),
  'search, error': asks(() => [['search', HABIT.error], 'Docker']),
  'search --project': asks((h, n) => [['search', wordsOf(h, n, 300, 700), '--project', h.truth.repo], 'repo']),
  list: asks(() => [['list'], /2026-0[89]-\d\d/]),
  'list --sort': asks((h) => [['list', '--sort', 'size'], String(h.truth.longest.claude).slice(-6)]),
  show: shows(HABIT.remedy),
  'show --outline': shows('voucher', '--outline'),
  'show, brief': shows('voucher', '--format', 'brief'),
  'show, patch': shows(HABIT.file, '--format', 'patch'),
  'show, html': shows(HABIT.prompt, '--format', 'html'),
  resume: asks((h) => [['resume', longSession(h)], '--resume']),
  how: asks(() => [['how', 'test'], 'npm test']),
  fix: asks(() => [['fix', HABIT.error], HABIT.remedy]),
  blame: asks(() => [['blame', HABIT.file], 'Ledger']),
  'why, commit': explains(() => 'HEAD'),
  'why, line': explains(({ truth }) => truth.line),
  'why, range': explains(() => 'HEAD~5..HEAD'),
  lessons: asks((h) => [['lessons', '--project', h.truth.repo], HABIT.remedy]),
  digest: asks(() => [['digest', '--since', LAST_MONTH], 'feature/']),
  sql: asks(() => [['sql', "SELECT max(command) FROM commands WHERE output LIKE '%Docker%'"], HABIT.command]),
  stats: asks(() => [['stats'], /\$\d/]),
  'stats --by': asks(() => [['stats', '--by', 'model', '--by', 'week'], 'gpt-5']),
  'stats --waste': asks(() => [['stats', '--waste'], /pause/i]),
  report(history) {
    const file = join(history.dir, 'report.html');
    const { seconds } = history.command(['report', '--out', file]);
    requireIn(readFileSync(file, 'utf8'), 'gpt-5', 'report');
    return seconds;
  },
  export(history, round) {
    const folder = join(history.dir, 'export');
    rmSync(folder, { recursive: true, force: true });
    return asks(() => [['export', folder], /[1-9][\d,]* sessions/])(history, round);
  },
  doctor: asks(() => [['doctor'], 'cline: ']),
  async recalled(history, round) {
    await HOOK_CALLS['hook-event claude, failure']?.(history, round);
    return asks(() => [['recalled'], 'fix'])(history, round);
  },
  async ui(history) {
    const began = performance.now();
    await using viewer = await history.startViewer('--no-update');
    requireIn((await viewer.ask('/api/state')).text, '"is_empty":false', 'ui');
    return (performance.now() - began) / 1000;
  },
  async mcp(history) {
    const began = performance.now();
    await using server = await startMcp(history);
    requireIn(JSON.stringify(await server.client.listTools()), 'deja', 'mcp');
    return (performance.now() - began) / 1000;
  },
};

const WRITING: Readonly<Record<string, Call>> = {
  'run, first': (history) => loadHistory(history).seconds,
  'run, unchanged': asks(() => [['run'], /up to date|nothing/i]),
  'run, five changed'(history, round) {
    for (let n = 0; n < 5; n++) history.addPrompt(`commit-${n}`);
    return asks(() => [['run', '--json'], /"entries_added": ?5\b/])(history, round);
  },
  import: (history) => importAll(history).seconds,
  forget: (history) => forgetOne(history).seconds,
  install(history, round) {
    history.emptyHome();
    return asks(() => [['install', 'claude'], '.claude.json'])(history, round);
  },
  uninstall(history, round) {
    history.command(['install', 'claude']);
    return asks(() => [['uninstall', 'claude'], '.claude.json'])(history, round);
  },
};

function groupOf(name: string, calls: Readonly<Record<string, Call>>, isQuick: Group['isQuick']): Group {
  return {
    name,
    rows: Object.keys(calls),
    isQuick,
    time(history, rows) {
      loadHistory(history);
      return timeRows(calls, rows, history, median);
    },
  };
}

export const writing = groupOf('Writing commands', WRITING, () => false);
export const reading = groupOf('Reading commands', READING, (row) => row !== 'export' && row !== 'sql');
export const hooks = groupOf('Hooks', HOOK_CALLS, () => true);
