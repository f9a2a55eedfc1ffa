import type { Environment } from './environment.js';

/** One of our commands, at one of the agent's events. */
export interface WiredHook {
  readonly event: string;
  /** The tools that it is for. Without one, it fires at every event of its name. */
  readonly matcher?: string;
  /** What follows the program on the command line. */
  readonly words: readonly [command: string, ...rest: string[]];
  /** In seconds. It is a backstop for a slow start: a hook gives up sooner by itself. */
  readonly timeout: number;
}

interface HookFile {
  /** `Source.variables` or the agent's settings folder may move it. */
  path(env: Environment): string;
}

/** A JSON file that lists command lines by event. */
export interface HookList extends HookFile {
  /**
   * `groups`: `{hooks: {event: [{matcher, hooks: [{type, command, timeout}]}]}}`, in a file that the person uses too.
   * `own`: `{version: 1, hooks: {event: [{type, matcher, bash, powershell, timeoutSec}]}}`, in a file that is all ours.
   */
  readonly shape: 'groups' | 'own';
  readonly hooks: readonly WiredHook[];
  /** What runs a line on Windows. */
  readonly windowsShell: 'cmd' | 'bash' | 'powershell';
  /** Whether a line must hide that it could not start, because the agent would deny the tool or show an error. */
  readonly guarded: boolean;
  /** What a comment or a trailing comma in the file does, as a sentence. */
  readonly whenLax: string;
}

/** A program that the agent loads, in a file that is all ours. It guards itself. */
export interface HookPlugin extends HookFile {
  readonly shape: 'plugin';
  readonly words: WiredHook['words'];
  /** `argv` is the whole command, Node first. The text holds it as JSON, on a line `const COMMAND = […];`. */
  text(argv: readonly string[]): string;
}

/** How `install` gives an agent our hooks. */
export type HookWiring = HookList | HookPlugin;

export const HOOK_TIMEOUT = 10;

/** The command `hook-event` at each of these events, each with its matcher if it has one. */
export function eventHooks(agent: string, events: Readonly<Record<string, string | null>>): WiredHook[] {
  return Object.entries(events).map(([event, matcher]) => ({
    event,
    ...(matcher !== null && { matcher }),
    words: ['hook-event', agent, event],
    timeout: HOOK_TIMEOUT,
  }));
}
