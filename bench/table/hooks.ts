import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as claude from '../../fixtures/claude-log.js';
import * as codex from '../../fixtures/codex-log.js';
import * as s from '../../fixtures/stores.js';
import { HABIT, RARE_PROMPT as prompt } from '../history/sessions.js';
import { write } from '../make-dense-store.js';
import { type Call, requireIn, type Sized } from './group.js';

type Hook = readonly [words: readonly string[], payload: s.Fields];

const { command, error, remedy, file } = HABIT;
const BASH = { tool_use_id: 'call', tool_input: { command } };
const SILENCE = /^$/;
const DIGEST = /\w+:[\da-f]{4}/;
/** Longer than the tail that a hook reads. */
const NOISE = Array(800).fill(s.live({ kind: 'EnvironmentVariablesUpdatedEvent', env: 'x'.repeat(12_000) }));

function send(history: Sized, [words, payload]: Hook) {
  return history.command(words, JSON.stringify({ session_id: 'live', cwd: history.truth.repo, ...payload }));
}

/** A call from a new session in the main project. */
const answers =
  (hookOf: (history: Sized) => Hook, expected: string | RegExp): Call =>
  (history) => {
    // The home holds what the hooks remember, and a note is told only once.
    history.emptyHome();
    const hook = hookOf(history);
    const { seconds, stdout, stderr } = send(history, hook);
    rmSync(join(history.dir, 'junie', 'live'), { recursive: true, force: true });
    // A hook exits 0 whatever happens.
    requireIn(stderr, SILENCE, hook[0].join(' '));
    requireIn(stdout, expected, hook[0].join(' '));
    return seconds;
  };

/** The run is ended as it starts, since it would slow the next rows. The mode `turns` measures it. */
const startsRun =
  (hook: Hook): Call =>
  async (history, round) => {
    const [preload, mark] = [join(history.dir, 'no-run.cjs'), join(history.dir, 'run-began')];
    rmSync(mark, { force: true });
    write(
      preload,
      `if (process.argv[1].includes('background-process')) {
        require('node:fs').writeFileSync(${JSON.stringify(mark)}, '');
        process.exit();
      }`,
    );
    const variables = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
    const seconds = await history.with(variables, () => answers(() => hook, SILENCE)(history, round));
    for (const deadline = Date.now() + 10_000; !existsSync(mark); await sleep(10)) {
      if (Date.now() > deadline) throw new Error(`${hook[0].join(' ')} started no run.`);
    }
    return seconds;
  };

/** Each agent's hook after a command, which for Junie is the one before the next. */
const AFTER: Readonly<Record<string, (history: Sized, code: number, output: string) => Hook>> = {
  'hook-tool --junie'(history, exitCode, output) {
    const log = join(history.dir, 'junie', 'live', 'events.jsonl');
    const hook: Hook = [['hook-tool', '--junie'], { project_path: history.truth.repo, tool_input: { command: 'ls' } }];
    // The hook before the command has seen the log so far.
    write(log, s.junieLog(NOISE));
    send(history, hook);
    const ended = s.terminal('x', command, { status: exitCode ? 'FAILED' : 'COMPLETED', exitCode, output });
    appendFileSync(log, s.junieLog([s.live(ended), ...NOISE.slice(0, 8)]));
    return hook;
  },
  'hook-event claude': (_, code, stdout) => [
    ['hook-event', 'claude', code ? 'PostToolUseFailure' : 'PostToolUse'],
    { ...BASH, ...(code ? { error: `Exit code ${code}\n${stdout}` } : { tool_response: { stdout } }) },
  ],
  'hook-event codex'({ dir }, exit_code, aggregated_output) {
    const transcript_path = join(dir, 'rollout.log');
    const item = codex.commandItem('call', command, { exit_code, aggregated_output });
    write(transcript_path, codex.rollout([...NOISE, item]));
    return [['hook-event', 'codex', 'PostToolUse'], { ...BASH, transcript_path }];
  },
  'hook-event copilot'(_, code, output) {
    const toolResult = { textResultForLlm: `${output}\n<shellId: 1 completed with exit code ${code}>` };
    return [['hook-event', 'copilot', 'postToolUse'], { sessionId: 'live', toolArgs: { command }, toolResult }];
  },
  'hook-event opencode': (_, exit, output) => [
    ['hook-event', 'opencode'],
    { event: 'after', args: { command }, output, exit },
  ],
};

/** Every agent's events meet the same look-ups, so one agent stands for all. */
const event = (name: string, payload: s.Fields = {}): Hook => [['hook-event', 'claude', name], payload];

function afterCompaction({ dir, truth }: Sized): Hook {
  const transcript_path = join(dir, 'claude', claude.PROJECT, `${truth.longest.claude}.jsonl`);
  return event('SessionStart', { source: 'compact', transcript_path });
}

export const HOOK_CALLS: Readonly<Record<string, Call>> = {
  'hook-event, start': answers(() => event('SessionStart'), DIGEST),
  'hook-event, prompt': answers(() => event('UserPromptSubmit', { prompt }), 'courier'),
  'hook-event, command': answers(() => event('PreToolUse', BASH), remedy),
  'hook-event, files': answers(() => event('PreToolUse', { tool_input: { file_path: file } }), 'Ledger'),
  ...Object.fromEntries(
    Object.entries(AFTER).flatMap(([name, after]) => [
      [`${name}, success`, answers((history) => after(history, 0, 'BUILD SUCCESSFUL in 3s'), SILENCE)],
      [`${name}, failure`, answers((history) => after(history, 1, error), remedy)],
    ]),
  ),
  'hook-event, compacting': answers(() => [['hook-event', 'copilot', 'preCompact'], { sessionId: 'live' }], SILENCE),
  'hook-event, compacted': answers(afterCompaction, remedy),
  'hook-event, turn-end': startsRun(event('Stop')),
  'hook-event, end': startsRun(event('SessionEnd')),
  'hook-context': answers(() => [['hook-context'], {}], DIGEST),
  'hook-prompt': answers(() => [['hook-prompt'], { prompt }], 'courier'),
  'hook-session-end': startsRun([['hook-session-end', '--update'], {}]),
};
