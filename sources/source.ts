import type { Found, Reader } from '../pipeline/ports.js';
import type { Environment } from './environment.js';
import type { HookWiring } from './hooks.js';
import type { LiveSessions, RunningSessions } from './live.js';

export type { Environment };

/** What the archive knows of a session that is to be reopened. */
export interface SessionFacts {
  readonly nativeId: string;
  /** The paths of the units that held it. */
  readonly units: readonly string[];
}

/** A program to start in the session's folder. The caller quotes it for a shell. */
export interface CommandLine {
  readonly words: readonly string[];
  readonly variables?: Readonly<Record<string, string>>;
}

/** A flag and its value, as words of a `CommandLine`. A value that would read as a flag itself is joined on with `=`. */
export function flagWords(flag: string, value: string): string[] {
  return value.startsWith('-') ? [`${flag}=${value}`] : [flag, value];
}

/** The settings file in which an agent lists its MCP servers. */
export interface McpConfigFile {
  /** The files that `install` writes: one, unless the agent comes in forms that each have their own. */
  paths(env: Environment): string[];
  /** Other files that the agent reads. An entry of ours in one is repaired and removed, but none is added. */
  otherPaths?(env: Environment): string[];
  /** Comments are kept in both. */
  readonly format: 'json' | 'toml';
  /** The keys that lead to the table of servers. */
  readonly keys: readonly string[];
  /** Other tables to which the agent may move an entry. */
  readonly otherKeys?: readonly (readonly string[])[];
  /** A key of the entry under which the agent may nest `command` and `args`. */
  readonly nestedIn?: string;
  /** Keys of `entry` without which the tool works less well. A repair adds them, but keeps a value that is there. */
  readonly wantedKeys?: readonly string[];
  /** A server that runs this program, as the agent spells it. */
  entry(command: string, args: readonly string[]): Record<string, unknown>;
}

/** A text that tells an agent's model how to use the tool. Rules are a block in the person's file; the others are whole files. */
export interface Guide {
  readonly kind: 'command' | 'skill' | 'rules';
  readonly path: string;
  readonly text: string;
}

export interface Guides {
  /** Each as the help lists it. */
  readonly gives: readonly string[];
  /** A whole file carries `notice` in a comment. */
  files(env: Environment, notice: string): Guide[];
}

/** All that is known about one store of history. Every command imports it, so a heavy package is loaded on demand. */
export interface Source extends Reader {
  /** As people write it, such as "Claude Code". */
  readonly label: string;
  /** What a root is, for help and advice, such as "Claude Code's home". */
  readonly rootIs: string;
  /** What a root holds, as a sentence for someone whose root turned out to be empty. */
  readonly rootHolds?: string;
  /** What `doctor` calls a unit, if not a "file". */
  readonly unitIs?: string;
  defaultRoots(env: Environment): string[];
  /** `env` is for a variable that names a file within a root. */
  discover(roots: readonly string[], env?: Environment): Promise<Found[]>;
  /** The agent's own variables that move its store. A scheduled run must be given them. */
  readonly variables: readonly string[];
  /** How an AI Assistant chat names this agent, such as `acp.registry.junie`. */
  readonly agentIds: readonly string[];
  /** Whether the store has tokens, a price for each call, and a time for each step. */
  readonly records: { readonly usage: boolean; readonly cost: boolean; readonly times: boolean };
  /** What the agent adds to a checkout's path to name a worktree of it. */
  readonly worktreeSuffix?: RegExp;
  /** What `doctor` should say of a root that holds history, such as that the agent deletes old logs. */
  notes?(root: string): string[];
  /** What stands before the native id in the agent's own link to a session. Such a link works as an id. */
  readonly linkPrefix?: string;
  /** Undefined for a session that no command reopens. */
  resume?(session: SessionFacts, env: Environment): CommandLine | undefined;
  readonly live?: LiveSessions;
  readonly running?: RunningSessions;
  /** Makes the source a target of `install`. */
  readonly mcp?: McpConfigFile;
  readonly guides?: Guides;
  /** Gives the target a second form, `<name>-auto`. */
  readonly hooks?: HookWiring;
}

/** What `install` needs to know of an agent. */
export type WiredAgent = Pick<Source, 'name' | 'label' | 'mcp' | 'guides' | 'hooks'>;
