import type { ActionResult } from '../calls/action.js';
import type { StepContent } from '../decoders/steps.js';
import { exitCodeOf, type Fields, fieldsOf, idOf, joinedList, textOf } from '../io/fields.js';
import { commandItems, isShell, shellReport } from './tools.js';

/** The tools that come back to a shell, such as `read_bash`. */
const FOLLOW_UP = /^(read|write|stop)_(?:bash|powershell)$/;

interface Unfinished {
  readonly step: string;
  readonly call: Fields;
  /** What it has printed, as each call showed it. */
  readonly printed: string[];
  ended?: ActionResult;
}

/** Follows one agent's commands that outlast their call, until a later call or a notice tells how they ended. */
export class Shells {
  readonly #unfinished = new Map<string, Unfinished>();

  /** Takes any completed call, and gives what it tells of an earlier command. */
  completed(step: string, call: Fields, completion: Fields): StepContent[] {
    const verb = FOLLOW_UP.exec(textOf(call.toolName) ?? '')?.[1];
    if (completion.success === false || !(verb || isShell(call))) return [];
    const { shellId, sessionId } = fieldsOf(call.arguments);
    const { result, shell, goesOn } = shellReport(completion);
    const id = shell ?? idOf(shellId ?? sessionId) ?? '';
    if (verb === undefined) {
      // A shell can be used again, and what it tells from then on is about the new command.
      this.#unfinished.delete(id);
      if (goesOn) this.#unfinished.set(id, { step, call, printed: [result.output ?? ''] });
      return [];
    }
    const command = this.#unfinished.get(id);
    if (!command) return [];
    if (verb === 'stop') {
      // The notice that follows can claim that it succeeded.
      this.#unfinished.delete(id);
      return command.ended ? [] : ended(command, { ending: 'cancelled' });
    }
    const output = result.output ?? '';
    // A read can show all the output so far, or only what is new.
    if (output.startsWith(command.printed.at(-1) ?? '')) command.printed.pop();
    command.printed.push(output);
    const ending = result.exitCode === null ? command.ended : result;
    if (!ending) return [];
    this.#unfinished.delete(id);
    return ended(command, ending);
  }

  /** Takes the `kind` of a notice. The shell stays known, since its output comes with a later read. */
  noticed({ type, shellId, exitCode: logged }: Fields): StepContent[] {
    const command = type === 'shell_completed' && this.#unfinished.get(idOf(shellId) ?? '');
    const exitCode = exitCodeOf(logged);
    if (!command || exitCode === null) return [];
    command.ended = { ending: exitCode === 0 ? 'done' : 'failed', exitCode };
    return ended(command, command.ended);
  }
}

function ended({ step, call, printed }: Unfinished, result: ActionResult): StepContent[] {
  return [{ step, items: commandItems(call, { ...result, output: joinedList(printed) }) }];
}
