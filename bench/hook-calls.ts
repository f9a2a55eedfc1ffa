import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as codex from '../fixtures/codex-log.js';
import * as s from '../fixtures/stores.js';
import type { Truth } from './make-store.js';
import type { Subject, Timing } from './subject.js';

export interface HookCall {
  readonly what: string;
  readonly looksUp: boolean;
  run(): Timing;
}

const ERROR = 'java.lang.IllegalStateException: Could not find a valid Docker environment';
const COMMAND = './gradlew check';
const FAILURE = s.live(s.terminal('x', COMMAND, { status: 'FAILED', exitCode: 1, output: ERROR }));
const SUCCESS = s.live(s.terminal('y', COMMAND, { exitCode: 0 }));
/** Longer than the tail that a hook reads. */
const NOISE = Array(800).fill(s.live({ kind: 'EnvironmentVariablesUpdatedEvent', env: 'x'.repeat(12_000) }));

/** Loads the history, with one real fix in it, and gives each agent's calls from a live session of the same project. */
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
  const sql = "SELECT project_dir FROM sessions WHERE native_id = 'session-0'";
  const [{ project_dir: cwd }] = JSON.parse(subject.command(['sql', '--json', sql]).stdout);

  const session = { session_id: 'session-1', tool_use_id: 'call', tool_input: { command: COMMAND } };
  const rollout = join(subject.dir, 'rollout.jsonl');
  /** Each agent's hook after a command, which for Junie is the one before the next. */
  const after: Record<string, (code: number, output: string) => [words: string[], payload: s.Fields]> = {
    junie(code) {
      const words = ['hook-tool', '--junie'];
      const payload = { ...session, project_path: cwd, tool_input: { command: 'ls' } };
      // The hook before the command has seen the log so far.
      writeFileSync(log('session-1'), s.junieLog(NOISE));
      subject.command(words, JSON.stringify(payload));
      appendFileSync(log('session-1'), s.junieLog([code ? FAILURE : SUCCESS, ...NOISE.slice(0, 8)]));
      return [words, payload];
    },
    claude: (code, stdout) => [
      ['hook-event', 'claude', code ? 'PostToolUseFailure' : 'PostToolUse'],
      { ...session, ...(code ? { error: `Exit code ${code}\n${stdout}` } : { tool_response: { stdout } }) },
    ],
    codex(exit_code, aggregated_output) {
      const item = codex.commandItem('call', COMMAND, { exit_code, aggregated_output });
      writeFileSync(rollout, codex.rollout([...NOISE, item]));
      return [['hook-event', 'codex', 'PostToolUse'], { ...session, transcript_path: rollout }];
    },
    copilot(code, output) {
      const toolResult = { textResultForLlm: `${output}\n<shellId: 1 completed with exit code ${code}>` };
      return [
        ['hook-event', 'copilot', 'postToolUse'],
        { sessionId: 'one', toolArgs: { command: COMMAND }, toolResult },
      ];
    },
    opencode: (exit, output) => [
      ['hook-event', 'opencode'],
      { ...session, event: 'after', args: { command: COMMAND }, output, exit },
    ],
  };

  return Object.entries(after).flatMap(([agent, callOf]) =>
    [false, true].map((looksUp) => ({
      what: `${agent}, after a ${looksUp ? 'failure' : 'success'}`,
      looksUp,
      run() {
        // The home holds what the hooks remember, and a fix is told only once.
        if (looksUp) rmSync(join(subject.dir, 'home'), { recursive: true, force: true });
        const [words, payload] = looksUp ? callOf(1, ERROR) : callOf(0, 'BUILD SUCCESSFUL in 3s');
        const timing = subject.command(words, JSON.stringify({ cwd, ...payload }));
        if (looksUp && timing.stdout === '') throw new Error(`The hook of ${agent} found no fix.`);
        return timing;
      },
    })),
  );
}
