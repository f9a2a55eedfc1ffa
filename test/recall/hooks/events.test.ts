import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import * as claude from '../../../fixtures/claude-log.js';
import * as codex from '../../../fixtures/codex-log.js';
import * as copilot from '../../../fixtures/copilot-log.js';
import * as opencode from '../../../fixtures/opencode-store.js';
import { chat, type Fields, projectView, taskLog, taskPrompt, workspace } from '../../../fixtures/stores.js';
import { requestRun } from '../../../library/background/request.js';
import { noteTold, readTold } from '../../../library/recalled/ledger.js';
import { answerEvent } from '../../../recall/hooks/events.js';
import { loadRecallHistory, POOL_ERROR } from '../../support/recall-history.js';
import { World } from '../../support/world.js';

vi.mock('../../../library/background/request.js', () => ({ requestRun: vi.fn() }));

const world = new World();
const TASK = 'rename the voucher table';
const FILE = '/src/shop/db/Pool.kt';
const PATCH = '*** Begin Patch\n*** Add File: new.txt\n+a\n*** Update File: db/Pool.kt\n@@\n-a\n+b\n*** End Patch';
const PIPED = `Tests: 1 failed, 3 passed, 4 total\n${POOL_ERROR}`;
const [TRUNK, OTHER] = [randomUUID(), randomUUID()];
let id = '';

type Call = [event: string | undefined, payload: Fields];

interface Agent {
  who(session: string, subagent?: string): Fields;
  start: Call;
  prompt(prompt: string): Call;
  edit: Call;
  ran(command: string, output: string, code: number): Call;
  /** Writes the session's log, and gives the calls up to the one that tells its state. */
  compact(): Call[];
  turnEnd: Call;
  form(event: string | undefined, text: string): string;
}

const likeClaude = {
  who: (session_id: string, agent_id?: string) => ({ session_id, agent_id, transcript_path: world.path('log.jsonl') }),
  start: ['SessionStart', { source: 'startup' }],
  prompt: (prompt: string): Call => ['UserPromptSubmit', { prompt }],
  turnEnd: ['Stop', {}],
  form: (event: string | undefined, text: string) => {
    const { hookSpecificOutput, ...rest } = JSON.parse(text);
    expect([hookSpecificOutput.hookEventName, rest]).toEqual([event, {}]);
    return hookSpecificOutput.additionalContext;
  },
} satisfies Partial<Agent>;

const AGENTS: Record<string, Agent> = {
  claude: {
    ...likeClaude,
    edit: ['PreToolUse', { tool_name: 'Edit', tool_input: { file_path: FILE } }],
    ran: (command, stdout, code) => [
      code === 0 ? 'PostToolUse' : 'PostToolUseFailure',
      {
        tool_use_id: randomUUID(),
        tool_input: { command },
        ...(code === 0 ? { tool_response: { stdout, stderr: '' } } : { error: `Exit code ${code}\n${stdout}` }),
      },
    ],
    compact() {
      world.write('log.jsonl', claude.log(id, [claude.user('a', TASK), ...claude.bash('b', 'make tables')]));
      return [['SessionStart', { source: 'compact' }]];
    },
  },
  codex: {
    ...likeClaude,
    edit: ['PreToolUse', { tool_name: 'apply_patch', tool_input: { command: PATCH } }],
    ran(command, aggregated_output, exit_code) {
      const call = randomUUID();
      const item = codex.commandItem(call, command, { exit_code, aggregated_output });
      world.write('log.jsonl', codex.rollout([codex.meta(id), item, codex.output(call, '')]));
      // As after the last poll of a long command.
      return ['PostToolUse', { tool_use_id: call, tool_input: { command }, tool_response: '' }];
    },
    compact() {
      world.write('log.jsonl', codex.rollout([codex.meta(id), ...codex.asked(TASK), ...codex.ran('b', 'make tables')]));
      return [['SessionStart', { source: 'compact' }]];
    },
  },
  copilot: {
    who: (session, subagent) => (subagent ? { sessionId: subagent, parentAgentId: session } : { sessionId: session }),
    start: ['sessionStart', { source: 'new' }],
    prompt: (prompt) => ['userPromptSubmitted', { prompt }],
    edit: ['preToolUse', { toolName: 'apply_patch', toolArgs: PATCH }],
    ran: (command, output, code) => [
      'postToolUse',
      {
        toolArgs: { command },
        toolResult: { textResultForLlm: `${output}\n<shellId: 1 completed with exit code ${code}>` },
      },
    ],
    compact() {
      const events = [copilot.start(), copilot.ask(TASK), ...copilot.tool('b', 'bash', { command: 'make tables' })];
      world.write(`home/.copilot/session-state/${id}/events.jsonl`, copilot.log(events));
      return [
        ['preCompact', {}],
        ['preToolUse', { toolName: 'bash', toolArgs: '{"command": "ls"}' }],
      ];
    },
    turnEnd: ['agentStop', {}],
    form: (_, text) => JSON.parse(text).additionalContext,
  },
  opencode: {
    who: (root_id, subagent) => ({ root_id, session_id: subagent ?? root_id }),
    start: [undefined, { event: 'prompt', prompt: '"hello"' }],
    prompt: (prompt) => [undefined, { event: 'prompt', prompt }],
    edit: [undefined, { event: 'before', args: { filePath: FILE } }],
    ran: (command, output, exit) => [
      undefined,
      { event: 'after', call_id: randomUUID(), args: { command }, output, exit },
    ],
    compact() {
      const messages = [opencode.ask(TASK), opencode.reply([opencode.tool('bash', { command: 'make tables' })])];
      const other = { id: 'other', messages: [opencode.ask('another task')] };
      world.write('home/.local/share/opencode/opencode.db', opencode.database({ v1: [other, { id, messages }] }));
      return [[undefined, { event: 'compacted' }]];
    },
    turnEnd: [undefined, { event: 'idle' }],
    form: (_, text) => text,
  },
};

async function told(name: string, [event, fields]: Call, more: Fields = {}): Promise<string> {
  const payload = { ...AGENTS[name].who(id), cwd: '/src/shop', ...fields, ...more };
  const options = { db: world.db, config: world.config, stamps: world.path('stamps') };
  const text = await answerEvent(event ? [name, event] : [name], payload, options, new AbortController().signal);
  return text && AGENTS[name].form(event, text);
}

const GUIDANCE = '\n\nTool "bash" succeeded. Additional guidance from postToolUse hooks:\n[deja-etl] an echo';
const COMPACTED = '<local-command-stdout>Compacted\nSessionStart:compact [deja-etl] an echo</local-command-stdout>';

beforeAll(async () => {
  await loadRecallHistory(world);
  const result = `no rule\n<shellId: 1 completed with exit code 2>${GUIDANCE}`;
  const events = [copilot.start(0, { cwd: '/src/den' }), ...copilot.tool('a', 'bash', { command: 'make den' }, result)];
  world.write('copilot/session-state/told/events.jsonl', copilot.log(events));
  const lines = (name: string) => [claude.user(name, `dig the ${name}`), claude.user(`${name}-out`, COMPACTED)];
  for (const name of ['parent', 'stranger'])
    world.write(`claude/projects/-src-den/${name}.jsonl`, claude.log(name, lines(name), { cwd: '/src/den' }));
  for (const [thread, task] of [
    [TRUNK, 'dig the sett'],
    [OTHER, 'line the sett'],
  ]) {
    const log = codex.rollout([codex.meta(thread, { cwd: '/src/sett' }), ...codex.asked(task)]);
    world.write(`codex/sessions/2026/09/01/rollout-2026-09-01T10-00-00-${thread}.jsonl`, log);
  }
  const ide = 'ide/IntelliJIdea2026.2';

  world.write(
    `${ide}/workspace/lodge.xml`,
    workspace([chat('handed', []), chat('kept', [])], projectView('/src/lodge')),
  );
  for (const name of ['handed', 'kept']) {
    world.write(`${ide}/aia-task-history/${name}.events`, taskLog([taskPrompt(1, `thatch the ${name} roof`)]));
    world.write(`${ide}/aia-task-history/${name}.agentsession`, `acp.registry.claude-acp:${name}-agent`);
  }
  await world.run({
    copilotRoots: [world.path('copilot')],
    claudeRoots: [world.path('claude')],
    codexRoots: [world.path('codex')],
    jetbrainsRoots: [world.path('ide')],
  });
});
afterAll(() => world.dispose());
beforeEach(() => {
  id = randomUUID();
  for (const name of ['HOME', 'JUNIE_HOME']) vi.stubEnv(name, world.env[name]);
  for (const name of ['CLAUDE_PROJECT_DIR', 'COPILOT_HOME', 'XDG_DATA_HOME', 'OPENCODE_DB']) vi.stubEnv(name, '');
  world.configure({});
  for (const name of ['log.jsonl', 'stamps', `${world.db}.recalled`]) world.remove(name);
});
afterEach(() => void vi.unstubAllEnvs());

describe.each(Object.entries(AGENTS))('%s', (name, agent) => {
  test('gets the digest once, recall for a prompt, and a note on a file', async () => {
    expect(await told(name, agent.start)).toMatch(/^\[deja-etl\] Latest work/);
    expect(await told(name, agent.start)).toBe('');
    id = randomUUID();
    expect(await told(name, agent.prompt('the checkout hangs again'))).toContain('junie:pool');
    id = randomUUID();
    expect(await told(name, agent.edit)).toContain('Pool.kt');
  });

  test('gets the fix after a failure, also one that a pipe hides, and nothing after a success', async () => {
    expect(await told(name, agent.ran('sh stress.sh', POOL_ERROR, 0))).toBe('');
    expect(await told(name, agent.ran('sh stress.sh', POOL_ERROR, 3))).toContain('db/Pool.kt');
    for (const [command, output] of [
      ['npx jest | tail', PIPED],
      ['sh stress.sh 2>&1 | tail', POOL_ERROR],
    ]) {
      id = randomUUID();
      expect(await told(name, agent.ran('cat old.log | tail', output, 0))).toBe('');
      expect(await told(name, agent.ran(command, output, 0))).toContain('db/Pool.kt');
    }
  });

  test('tells each sub-agent for itself, from the project that the session began in', async () => {
    await told(name, agent.start);
    for (const who of [agent.who(id), agent.who(id, 'one'), agent.who(id, 'two')]) {
      const failure = (): Call => agent.ran('sh stress.sh', POOL_ERROR, 1);
      expect(await told(name, failure(), { ...who, cwd: '/src/vault' })).toContain('db/Pool.kt');
      expect(await told(name, failure(), who)).toBe('');
    }
  });

  test('gets its state after a compaction, and can then be told the same again', async () => {
    expect(await told(name, agent.edit)).not.toBe('');
    expect(await told(name, agent.edit)).toBe('');
    const answers = [];
    for (const call of agent.compact()) answers.push(await told(name, call));
    expect(answers.pop()).toMatch(new RegExp(`Task: ${TASK}\n.*make tables`, 's'));
    expect(answers.join('')).toBe('');
    expect(await told(name, agent.edit)).toMatch(/^\[deja-etl\] Earlier/);
  });

  test('is told nothing in a project under noRecall, nor at the end of a turn, which starts a run', async () => {
    world.configure({ noRecall: ['/src/shop'] });
    for (const call of [agent.start, agent.edit, ...agent.compact()]) expect(await told(name, call)).toBe('');
    vi.mocked(requestRun).mockClear();
    expect(await told(name, agent.turnEnd)).toBe('');
    expect(vi.mocked(requestRun).mock.calls).toEqual([[{ db: world.db, config: world.config }]]);
  });
});

test('a session is not recalled to itself, to its sub-agent or to its fork', async () => {
  const cited = async (more: Fields) =>
    (await told('claude', likeClaude.start, { cwd: '/src/den', ...more })).match(/claude:\w+/g)?.sort();
  expect(await cited({})).toEqual(['claude:parent', 'claude:stranger']);
  expect(await cited({ session_id: 'parent' })).toEqual(['claude:stranger']);
  expect(await cited({ session_id: 'parent', agent_id: 'one' })).toEqual(['claude:stranger']);
  world.write('log.jsonl', claude.log('fork', [claude.user('a', 'dig', { forkedFrom: { sessionId: 'parent' } })]));
  expect(await cited({ session_id: 'fork' })).toEqual(['claude:stranger']);
});

test('a Codex thread is not recalled to a fork that is not archived yet', async () => {
  const cited = async (meta: Fields) => {
    id = randomUUID();
    world.write('log.jsonl', codex.rollout([codex.meta(id, meta)]));
    return (await told('codex', likeClaude.start, { cwd: '/src/sett' })).match(/\w+ the sett/g) ?? [];
  };
  expect(new Set(await cited({}))).toEqual(new Set(['dig the sett', 'line the sett']));
  expect(new Set(await cited({ forked_from_id: TRUNK }))).toEqual(new Set(['line the sett']));
});

test('a chat of the IDE is not recalled to the session that it was handed to', async () => {
  const cited = async (session_id: string) =>
    new Set((await told('claude', likeClaude.start, { cwd: '/src/lodge', session_id })).match(/\w+ roof/g));
  expect(await cited(id)).toEqual(new Set(['handed roof', 'kept roof']));
  expect(await cited('handed-agent')).toEqual(new Set(['kept roof']));
});

test('the state of a huge log comes from its two ends', async () => {
  const filler = Array.from({ length: 30 }, (_, n) => claude.progress(`p${n}`, 'x '.repeat(2 ** 19)));
  world.write('log.jsonl', claude.log(id, [claude.user('a', TASK), ...filler, ...claude.bash('b', 'make tables')]));
  expect(await told('claude', ['SessionStart', { source: 'compact' }])).toMatch(/without the middle.*voucher.*tables/s);
});

test('what an agent logs of a note is not archived, and the exit code still reads right', async () => {
  expect(await world.rows("SELECT output, exit_code FROM commands WHERE source = 'copilot'")).toEqual([['no rule', 2]]);
  expect(await world.rows("SELECT kind FROM entries e WHERE contains(e::VARCHAR, 'an echo')")).toEqual([]);
});

describe('recalled', () => {
  const recalled = async (...flags: string[]) =>
    JSON.parse((await world.call(['recalled', '--json', ...flags])).stdout);

  test('keeps nothing of an excluded project, and is bounded', async () => {
    world.configure({ exclude: ['/src/shop'] });
    for (const call of AGENTS.claude.compact()) expect(await told('claude', call)).toContain(TASK);
    expect((await world.call(['recalled'])).status).toBe(1);

    const db = world.path('other.duckdb');
    const note = { source: 'claude', session_id: null, subagent: null, kind: null, cites: [], bytes: 1 };
    const at = Date.UTC(2026, 0);
    for (let n = 0; n < 50; n++) noteTold(db, { ...note, at: at + n, hook: 'x'.repeat(100_000) });
    expect(statSync(`${db}.recalled`).size + statSync(`${db}.recalled.old`).size).toBeLessThan(2.3e6);
    expect(readTold(db).at(-1)?.at).toBe(at + 49);
  });

  test('lists what was told to whom, by its filters, and nothing of a forgotten session', async () => {
    const text = await told('codex', AGENTS.codex.edit);
    await told('claude', likeClaude.start, { cwd: '/src/vault' });
    const bytes = Buffer.byteLength(text);
    const cites = [{ session_id: 'junie:pool', title: 'Pool exhaustion' }];
    const notes = [{ session_id: `codex:${id}`, hook: 'PreToolUse', kind: 'file', bytes, cites }];
    expect(await recalled('--project', 'shop')).toMatchObject({ notes, total: 1, total_bytes: bytes });
    expect(await recalled('--source', 'codex')).toMatchObject({ notes });
    expect(await recalled('--limit', '1')).toMatchObject({ notes: [{ kind: 'digest' }], total: 2 });
    expect(await recalled('--until', '2020-01')).toMatchObject({ total: 0 });
    expect((await world.call(['recalled'])).stdout).toMatch(/PreToolUse +file +\d+ +junie:pool/);

    await world.call(['forget', 'junie:vault', '--yes']);
    expect((await recalled()).notes[0].cites).toEqual([]);
    expect(world.read(`${world.db}.recalled`)).not.toMatch(/merger|exhaustion/i);
  });
});
