import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { inject } from 'vitest';
import type { Reply } from './model.js';
import type { Agent } from './programs.js';

declare module 'vitest' {
  interface ProvidedContext {
    /** Where npm installed the agents. */
    agentsFolder: string;
  }
}

export interface Turn {
  readonly prompt: string;
  /** The model takes one for each request, and says "Done." when none is left. */
  readonly steps?: readonly Reply[];
  /** Its steps answer the requests that hold its task, but not the prompt. */
  readonly subAgent?: { readonly task: string; readonly steps: readonly Reply[] };
  /** The agent's own id of an earlier session. */
  readonly resume?: string;
  readonly flags?: readonly string[];
}

export interface Job extends Turn {
  readonly agent: Agent;
  readonly bin: string;
  readonly cwd: string;
}

export interface Outcome {
  readonly status: number | string;
  /** What the agent printed. */
  readonly output: string;
  /** The body of each request to the model, in order. */
  readonly requests: readonly string[];
  readonly subAgentRequests: readonly string[];
  readonly stepsLeft: number;
}

const AS_ROOT = process.getuid?.() === 0 ? [] : ['--map-root-user'];
const ONLY_LOOPBACK = [...AS_ROOT, '--net', 'sh', '-c', 'ip link set lo up && exec env -i "$@"', 'sh'];

/**
 * Runs one turn of a real agent against the scripted model. Both are in a network namespace that has only loopback, and
 * get no variable of this process. Throws if the agent fails, or ends before the last step.
 */
export async function drive(agent: Agent, home: string, cwd: string, turn: Turn): Promise<Outcome> {
  // Codex warns of a home below the temporary folder.
  const temporary = join(home, 'tmp');
  mkdirSync(temporary, { recursive: true });
  const variables = [
    `HOME=${home}`,
    `JUNIE_HOME=${join(home, '.junie')}`,
    `TMPDIR=${temporary}`,
    `PATH=${dirname(process.execPath)}:/usr/bin:/bin`,
  ];
  const inside = [process.execPath, '--import', 'tsx', resolve('test/agents/inside.ts')];
  const child = spawn('unshare', [...ONLY_LOOPBACK, ...variables, ...inside], { stdio: ['pipe', 'pipe', 'inherit'] });
  const job: Job = { ...turn, agent, cwd, bin: join(inject('agentsFolder'), 'node_modules/.bin', agent) };
  child.stdin.end(JSON.stringify(job));
  const printed = await text(child.stdout);
  if (!printed) throw new Error(`${agent} could not be started in a network namespace. The cause is on stderr.`);
  const outcome: Outcome = JSON.parse(printed);
  const { status, stepsLeft, output } = outcome;
  if (status !== 0 || stepsLeft > 0)
    throw new Error(`${agent} ended with ${status}, ${stepsLeft} steps early:\n${output}`);
  return outcome;
}
