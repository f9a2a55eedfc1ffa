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

export type Shell = 'sh' | 'cmd' | 'powershell';

/** A hook as it stands in an agent's file. */
export interface PlacedHook {
  readonly event: string;
  /** Its group's position in the event's list, and its own in the group. */
  readonly group: number;
  readonly index: number;
  readonly matcher: string | undefined;
  readonly handler: Readonly<Record<string, unknown>>;
}

/** For an agent that skips a hook until the person has approved it, at its position. */
export interface HookApproval {
  /** The TOML file that keeps the answers. */
  path(env: Environment): string;
  /** `settings` is what that file holds. `lapsed` means that another hook was approved at this position. */
  stateOf(hook: PlacedHook, settings: unknown, env: Environment): 'answered' | 'new' | 'lapsed';
  /** How to approve, as a sentence. */
  readonly advice: string;
}

interface HookFile {
  /** `Source.variables` or the agent's settings folder may move it. */
  path(env: Environment): string;
}

/** A JSON file that lists command lines by event. */
export interface HookList extends HookFile {
  /**
   * `groups`: `{hooks: {event: [{matcher, hooks: [{type, command, timeout}]}]}}`, in a file that the person uses too.
   * `own`: `{version: 1, hooks: {event: [{type, matcher, bash or powershell, timeoutSec}]}}`, in a file that is all ours.
   */
  readonly shape: 'groups' | 'own';
  readonly hooks: readonly WiredHook[];
  /** What runs a line on Windows. */
  readonly windowsShell: Shell;
  readonly approval?: HookApproval;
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
