import type { ToolCall } from './model.js';

// Each agent is set up by flags and variables alone, so its settings files hold only what a test put there.

/** How to start an agent headless against the scripted model, and how the model calls its tools. */
export interface Program {
  args(prompt: string, url: string, resume: string | undefined): string[];
  variables(url: string): Record<string, string>;
  /** Matches a request that offers the shell. One for a title does not. */
  readonly offersTools: RegExp;
  /** Matches the request of a compaction. */
  readonly asksForSummary: RegExp;
  shell(command: string): ToolCall;
  /** A call of our MCP tool. */
  deja(input: object): ToolCall;
  /** The calls that give a task to a sub-agent, and wait for its answer. */
  delegate(task: string): ToolCall[];
}

/** What the model answers to a compaction. It keeps nothing of the session. */
export const SUMMARY = 'The work goes on.';

const KEY = 'dummy-key';
const MODEL = 'claude-sonnet-4-5';

const inScript = (tool: string, input: object): ToolCall => ({
  tool: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}));`,
});
const bash = (command: string): ToolCall => ({ tool: 'bash', input: { command, description: 'Run a command' } });

export const PROGRAMS = {
  claude: {
    args: (prompt, _url, resume) => [
      ...['-p', prompt, '--model', MODEL, '--allowedTools=Bash,Agent,mcp__deja'],
      ...(resume ? ['--resume', resume] : []),
    ],
    variables: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_AUTO_COMPACT_WINDOW: '200000',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
    offersTools: /"name":"Bash"/,
    asksForSummary: /create a detailed summary/,
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    deja: (input) => ({ tool: 'mcp__deja__deja', input }),
    delegate: (prompt) => [
      {
        tool: 'Agent',
        input: { description: 'Help', prompt, subagent_type: 'general-purpose', run_in_background: false },
      },
    ],
  },
  codex: {
    args: (prompt, url, resume) => [
      ...['exec', '--skip-git-repo-check', '-c', 'sandbox_mode="danger-full-access"'],
      ...['-c', 'model_provider="scripted"'],
      ...['-c', `model_providers.scripted={name="scripted",base_url="${url}/v1",env_key="SCRIPTED_KEY"}`],
      ...(resume ? ['resume', resume] : []),
      prompt,
    ],
    variables: () => ({ SCRIPTED_KEY: KEY }),
    offersTools: /"name":"exec(_command)?"/,
    asksForSummary: /CONTEXT CHECKPOINT COMPACTION/,
    shell: (cmd) => inScript('exec_command', { cmd }),
    deja: (input) => inScript('mcp__deja__deja', input),
    delegate: (message) => [
      { tool: 'spawn_agent', namespace: 'collaboration', input: { task_name: 'help', message, fork_turns: 'none' } },
      { tool: 'wait_agent', namespace: 'collaboration', input: { timeout_ms: 60_000 } },
    ],
  },
  copilot: {
    args: (prompt, _url, resume) => ['-p', prompt, '--allow-all-tools', ...(resume ? [`--resume=${resume}`] : [])],
    variables: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_MODEL: 'claude-sonnet-4.5',
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: KEY,
    }),
    offersTools: /"name":"bash"/,
    asksForSummary: /create a detailed summary/,
    shell: bash,
    deja: (input) => ({ tool: 'deja-deja', input }),
    delegate: (prompt) => [
      {
        tool: 'task',
        input: { name: 'help', description: 'Help', prompt, agent_type: 'general-purpose', mode: 'sync' },
      },
    ],
  },
  opencode: {
    args: (prompt, _url, resume) => [
      ...['run', '--model', `anthropic/${MODEL}`],
      ...(resume ? ['--session', resume] : []),
      prompt,
    ],
    variables: (url) => ({
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
      }),
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      // Any plugin makes it fetch a package first, which takes over a minute to fail.
      npm_config_offline: 'true',
    }),
    offersTools: /"name":"bash"/,
    asksForSummary: /Here is the conversation so far/,
    shell: bash,
    deja: (input) => ({ tool: 'deja_deja', input }),
    delegate: (prompt) => [{ tool: 'task', input: { description: 'Help', prompt, subagent_type: 'general' } }],
  },
} satisfies Record<string, Program>;

export type Agent = keyof typeof PROGRAMS;

export const AGENTS = Object.keys(PROGRAMS) as Agent[];
