import { hashOf } from '../../pipeline/hash.js';
import type { Item } from '../../pipeline/model.js';
import { refusalIn } from '../../pipeline/refusals.js';
import { type ActionResult, RUNNING } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { OpenCalls } from '../calls/open-calls.js';
import { contentText } from '../decoders/content-text.js';
import { isUnique, type StepContent } from '../decoders/steps.js';
import { type Fields, fieldsOf, idOf } from '../io/fields.js';
import { commandResult, isCut, type ShellOutput, shellOutput } from './shell.js';
import { callOf, type ModelsCall, resultIn } from './tools.js';
import type { Turns } from './turns.js';

const SCRIPT_ERROR = 'Script error:';

/** What is known of one call id. */
interface Tracked {
  readonly step: string;
  /** Null if only its item has been seen. */
  call: ModelsCall | null;
  /** An item or event has told the outcome, which is fuller than the output that the model saw. */
  settled: boolean;
  /** How many items the file had when the call was made. */
  readonly itemsBefore: number;
  /** A command's output so far. */
  output: string;
  /** Codex cut some of it. */
  truncated: boolean;
}

/** Codex's part in joining a call, its output and its item. A call stays open, since its item can follow its output. */
export class Calls {
  readonly #turns: Turns;
  readonly #open = new OpenCalls<Tracked, string>((tracked, text) => this.#itemsOf(tracked, text));
  /** Commands that outlived their call, by process id. */
  readonly #running = new Map<string | null, Tracked>();
  #items = 0;
  /** For each id that can repeat, the latest work that was settled under it, and the first step that had only items. */
  readonly #counted = new Map<string | null, { readonly work: string; readonly first: StepContent }>();

  readonly #folders: Set<string | null>;

  /** @param folders Gains the folder of each command. */
  constructor(turns: Turns, folders: Set<string | null>) {
    this.#folders = folders;
    this.#turns = turns;
  }

  start(payload: Fields, cwd: string | null): StepContent[] {
    const id = idOf(payload.call_id) ?? idOf(payload.id);
    const known = this.#open.awaited(id);
    const call = callOf(payload, cwd);
    if ('folder' in call) this.#folders.add(call.folder ?? null);
    // Some providers use an id again.
    if (known?.call !== null) {
      const tracked = this.#tracked(id, call);
      return [this.#open.start(id, tracked.step, tracked)];
    }
    known.call = call;
    return [];
  }

  /** Takes the outcome from an item or event. A script's calls are logged in no other way. */
  settle(loggedId: unknown, items: readonly Item[]): StepContent[] {
    const id = idOf(loggedId);
    const open = this.#open.awaited(id);
    // Some versions log an end for each poll as well as for the command.
    if (open?.call?.type === 'stdin') return [];
    const work = isUnique(id) ? null : hashOf(this.#turns.turnId, items[0]?.text ?? null, items[0]?.path ?? null);
    const earlier = open?.call === null ? this.#counted.get(id) : undefined;
    const known = earlier && earlier.work !== work ? undefined : open;
    const tracked = known ?? this.#tracked(id, null);
    if (!known) {
      this.#open.start(id, tracked.step, tracked);
      this.#items++;
    }
    tracked.settled = true;
    const settled = { step: tracked.step, items };
    if (work !== null)
      this.#counted.set(id, {
        work,
        first: earlier?.first.step === settled.step ? settled : (earlier?.first ?? settled),
      });
    // An archive can hold this work in the first step's place, and only an update that is as late replaces it.
    return earlier && !known ? [earlier.first, settled] : [settled];
  }

  has(id: unknown): boolean {
    return this.#open.awaited(idOf(id)) !== undefined;
  }

  finish(payload: Fields): StepContent[] {
    const id = idOf(payload.call_id);
    const tracked = this.#open.awaited(id);
    if (!tracked?.call || tracked.call.type === 'plan') return [];
    const text = contentText(fieldsOf(payload.output).content ?? payload.output) ?? '';
    if (tracked.settled) {
      // The end can be logged before the model hears of it. The model then polls, and is told the same output.
      const running = tracked.call.type === 'run' ? shellOutput(text, tracked.call.command).processId : null;
      if (running !== null) this.#running.set(running, tracked);
      return [];
    }
    const { step, call } = tracked;
    return call.type === 'stdin' ? this.#poll(step, call.processId, call.chars, text) : this.#open.advance(id, text);
  }

  #tracked(id: string | null, call: ModelsCall | null): Tracked {
    return {
      step: this.#turns.name(`call ${id ?? ''}`),
      call,
      settled: false,
      itemsBefore: this.#items,
      output: '',
      truncated: false,
    };
  }

  /** Scripts and polls show nothing until they have an output, since most never become an entry. */
  #itemsOf(tracked: Tracked, text: string | null): Item[] {
    const { call, itemsBefore } = tracked;
    if (call === null || call.type === 'stdin') return [];
    if (call.type === 'script')
      return text === null ? [] : scriptItems(call.tool, call.source, text, this.#items > itemsBefore);
    if (text === null) return callItems(call, RUNNING);
    return callItems(
      call,
      call.type === 'run' ? this.#ranOn(tracked, shellOutput(text, call.command)) : resultIn(text, call),
    );
  }

  /** The output goes to the command. The poll is an entry only if it typed something, or failed. */
  #poll(step: string, processId: string | null, chars: string | null, text: string): StepContent[] {
    const command = this.#running.get(processId);
    const latest = shellOutput(text, command?.call?.type === 'run' ? command.call.command : null);
    const failed = latest.exitCode === null && latest.processId === null;
    const ending = failed ? 'failed' : 'done';
    const poll = (output: string | null): StepContent => ({
      step,
      items: callItems({ type: 'other', tool: 'write_stdin', input: chars }, { ending, output }),
    });
    if (!command || failed) return [poll(latest.output)];
    const typed = chars === null ? this.#turns.leaveOut(step) : [poll(null)];
    return command.settled ? typed : [...typed, { step: command.step, items: this.#itemsOf(command, text) }];
  }

  /** A search of the output so far would copy it, for each poll. So only the latest piece is looked at. */
  #ranOn(command: Tracked, latest: ShellOutput): ActionResult {
    command.output += latest.output;
    if (command.call?.type === 'run') this.#turns.noteRun(command.call.command, command.call.folder, latest.output);
    if (latest.processId !== null) this.#running.set(latest.processId, command);
    command.truncated ||= isCut(latest.output);
    return commandResult({ ...latest, output: command.output }, command.truncated);
  }
}

/** A script is an entry only if it failed, or if no item tells what it did. */
function scriptItems(tool: string, source: string | null, text: string, madeItems: boolean): Item[] {
  const failed = text.startsWith('Script failed');
  if (!failed && (madeItems || source === null)) return [];
  // What a script printed can repeat its items, and so what our own MCP tool recalled.
  const mayRepeat = madeItems || source === null || source.includes('mcp__');
  const error = text.lastIndexOf(SCRIPT_ERROR);
  const output = mayRepeat ? error >= 0 && text.slice(error) : shellOutput(text).output.trimStart();
  const wasRefused = failed && error >= 0 && refusalIn(text.slice(error + SCRIPT_ERROR.length).trimStart()) !== null;
  const ended = failed || refusalIn(text) ? 'failed' : 'done';
  return callItems(
    { type: 'other', tool, input: source },
    { ending: wasRefused ? 'refused' : ended, output: output || null },
  );
}
