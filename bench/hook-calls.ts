import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as s from '../fixtures/stores.js';
import type { Truth } from './make-store.js';
import type { Subject, Timing } from './subject.js';

export interface HookCall {
  readonly what: string;
  readonly looksUp: boolean;
  run(): Timing;
}

const ERROR = 'java.lang.IllegalStateException: Could not find a valid Docker environment';
const FAILURE = s.live(s.terminal('x', './gradlew check', { status: 'FAILED', exitCode: 1, output: ERROR }));
const SUCCESS = s.live(s.terminal('y', './gradlew check', { exitCode: 0 }));
/** Longer than the tail that a hook reads. */
const NOISE = Array(800).fill(s.live({ kind: 'EnvironmentVariablesUpdatedEvent', env: 'x'.repeat(12_000) }));

/** Loads the history, with one real fix in it, and gives a call of each kind from a live session of the same project. */
export function hookCalls(subject: Subject<Truth>): HookCall[] {
  const log = (session: string): string => join(subject.dir, 'junie', session, 'events.jsonl');
  const remedy = s.live(s.terminal('z', 'systemctl start docker', { exitCode: 0 }));
  // A command is warned of once it has failed in two sessions.
  for (const session of ['session-0', 'session-again']) {
    mkdirSync(dirname(log(session)), { recursive: true });
    appendFileSync(log(session), s.junieLog([s.prompt('fix', 'check it'), FAILURE, remedy, SUCCESS]));
  }
  const rows = readFileSync(join(subject.dir, 'junie', 'index.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((row) => JSON.parse(row));
  const first = rows.find(({ sessionId }) => sessionId === 'session-0');
  appendFileSync(join(subject.dir, 'junie', 'index.jsonl'), s.jsonl([{ ...first, sessionId: 'session-again' }]));
  subject.firstRun();
  const facts = `SELECT any_value(project_dir) AS project_path, min(path) FILTER (kind = 'edit') AS path,
      min(left(text, 80)) FILTER (kind = 'prompt' AND length(text) > 40) AS prompt
    FROM entries JOIN sessions USING (session_id)
    WHERE project_dir = (SELECT project_dir FROM sessions WHERE native_id = 'session-0')`;
  const [{ project_path, path, prompt }] = JSON.parse(subject.command(['sql', '--json', facts]).stdout);

  const call = (what: string, looksUp: boolean, hook: string, fields: s.Fields, last = SUCCESS): HookCall => ({
    what,
    looksUp,
    run() {
      // The home holds what the hooks remember.
      rmSync(join(subject.dir, 'home'), { recursive: true, force: true });
      writeFileSync(log('session-1'), s.junieLog([...NOISE, last]));
      const payload = JSON.stringify({ session_id: 'session-1', project_path, ...fields });
      const timing = subject.command([hook, '--junie'], payload);
      if (looksUp && timing.stdout === '') throw new Error(`The hook found no ${what}.`);
      return timing;
    },
  });
  return [
    call('nothing to look up', false, 'hook-tool', { tool_input: { command: 'ls' } }),
    call('small talk', false, 'hook-prompt', { prompt: 'thanks, go on' }),
    call('digest', true, 'hook-context', {}),
    call('prompt recall', true, 'hook-prompt', { prompt }),
    call('file note', true, 'hook-tool', { tool_input: { path } }),
    call('command note', true, 'hook-tool', { tool_input: { command: './gradlew check' } }, remedy),
    call('fix after a failure', true, 'hook-tool', { tool_input: { command: 'ls' } }, FAILURE),
  ];
}
