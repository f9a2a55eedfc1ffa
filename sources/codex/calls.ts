import type { Item } from '../../pipeline/model.js';
import { contentText, inputText } from '../decoders/tool-calls.js';
import { type Fields, fieldsOf, idOf } from '../io/fields.js';
import { answeredItems, type Call, callOf, patchOutcome, startedItems } from './call-items.js';
import { commandItem, type ShellOutput, shellOutput } from './shell.js';
import type { Step, Turns } from './turns.js';

/** What is known of one call id. */
interface Tracked {
  readonly name: string;
  /** Null if only its item has been seen. */
  call: Call | null;
  /** An item or event has told the outcome, which is fuller than the output that the model saw. */
  settled: boolean;
  /** How many items the file had when the call was made. */
  readonly itemsBefore: number;
  /** A command's output so far. */
  output: string;
}

/** An output has no mark of failure, but Codex starts with these words when it did not carry a call out. */
const REFUSED = /^(?:unsupported (?:custom tool )?call|failed to parse function arguments|aborted)\b/;

/** Joins a tool's call, its output and its item, which share an id, into one step. */
export class Calls {
  readonly #turns: Turns;
  readonly #byId = new Map<string, Tracked>();
  /** Commands that outlived their call, by process id. */
  readonly #running = new Map<string, Tracked>();
  #items = 0;

  constructor(turns: Turns) {
    this.#turns = turns;
  }

  start(payload: Fields, cwd: string | null): Step[] {
    const id = idOf(payload.call_id) ?? idOf(payload.id) ?? '';
    const known = this.#byId.get(id);
    // Some providers use an id again.
    const tracked = known?.call === null ? known : this.#track(id);
    tracked.call = callOf(payload, cwd);
    return tracked.settled ? [] : [{ name: tracked.name, items: startedItems(tracked.call) }];
  }

  /** Takes the outcome from an item or event. A script's calls are logged in no other way. */
  settle(id: unknown, items: readonly Item[]): Step[] {
    const known = this.#byId.get(idOf(id) ?? '');
    // Some versions log an end for each poll as well as for the command.
    if (known?.call?.type === 'stdin') return [];
    const tracked = known ?? this.#track(idOf(id) ?? '');
    if (!known) this.#items++;
    tracked.settled = true;
    return [{ name: tracked.name, items }];
  }

  has(id: unknown): boolean {
    return this.#byId.has(idOf(id) ?? '');
  }

  finish(payload: Fields): Step[] {
    const tracked = this.#byId.get(idOf(payload.call_id) ?? '');
    if (!tracked?.call || tracked.settled) return [];
    const { name, call } = tracked;
    const text = contentText(fieldsOf(payload.output).content ?? payload.output) ?? '';
    switch (call.type) {
      case 'command':
        return this.#continueCommand(tracked, shellOutput(text));
      case 'stdin':
        return this.#poll(name, call.processId, call.chars, text);
      case 'script':
        return [{ name, items: scriptItems(call.tool, call.source, text, this.#items > tracked.itemsBefore) }];
      case 'patch':
        return [{ name, items: patchOutcome(call.patch, text) }];
      case 'questions':
        return [{ name, items: answeredItems(call.input, text) }];
      case 'plan':
        return [];
      case 'other': {
        const status = REFUSED.test(text) ? 'failed' : 'completed';
        return [
          {
            name,
            items: [{ kind: 'tool', tool: call.tool, text: inputText(call.input), output: text || null, status }],
          },
        ];
      }
    }
  }

  #track(id: string): Tracked {
    const name = this.#turns.name(`call ${id}`);
    const tracked = { name, call: null, settled: false, itemsBefore: this.#items, output: '' };
    this.#byId.set(id, tracked);
    return tracked;
  }

  /** The output goes to the command. The poll is an entry only if it typed something, or failed. */
  #poll(name: string, processId: string | null, chars: string | null, text: string): Step[] {
    const latest = shellOutput(text);
    const command = this.#running.get(processId ?? '');
    const failed = latest.exitCode === null && latest.processId === null;
    const poll: Item = { kind: 'tool', tool: 'write_stdin', text: chars, status: failed ? 'failed' : 'completed' };
    if (!command || failed) return [{ name, items: [{ ...poll, output: latest.output }] }];
    return [{ name, items: chars === null ? [] : [poll] }, ...this.#continueCommand(command, latest)];
  }

  #continueCommand(command: Tracked, latest: ShellOutput): Step[] {
    if (command.settled) return [];
    command.output += latest.output;
    if (latest.processId !== null) this.#running.set(latest.processId, command);
    const line = command.call?.type === 'command' ? command.call.line : null;
    return [{ name: command.name, items: [commandItem(line, { ...latest, output: command.output })] }];
  }
}

/** A script is an entry only if it failed, or if no item tells what it did. */
function scriptItems(tool: string, source: string | null, text: string, madeItems: boolean): Item[] {
  const failed = text.startsWith('Script failed');
  if (!failed && (madeItems || source === null)) return [];
  // What a script printed can repeat its items, and so what our own MCP tool recalled.
  const mayRepeat = madeItems || source === null || source.includes('mcp__');
  const error = text.lastIndexOf('Script error:');
  const output = mayRepeat ? error >= 0 && text.slice(error) : shellOutput(text).output.trimStart();
  return [{ kind: 'tool', tool, text: source, output: output || null, status: failed ? 'failed' : 'completed' }];
}
