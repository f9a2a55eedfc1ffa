import { type Action, UNSTATED } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import type { StepContent } from '../decoders/steps.js';
import type { Turns } from './turns.js';

const END_MARK = '<EXTERNAL SESSION IMPORTED>';
const CALL = /^\[external_agent_tool_call: ([^\]\n]+)\]\n(?:(.*?)\n)?\[\/external_agent_tool_call\]$/s;
const RESULT = /^\[external_agent_tool_result(: error)?\]\n(?:(.*?)\n)?\[\/external_agent_tool_result\]$/s;
const COMMAND = /^(?:description: ([^\n]*)\n)?command: (.*)$/s;

/** An import retells each call and each result as an answer. They have no ids, so they are paired in order. */
export class ImportedCalls {
  readonly #turns: Turns;
  readonly #open: { step: string; action: Action }[] = [];

  constructor(turns: Turns) {
    this.#turns = turns;
  }

  notePrompt(): void {
    this.#open.length = 0;
  }

  /** Null for an answer that is one. */
  read(step: string, text: string): StepContent[] | null {
    if (text === END_MARK) return this.#turns.leaveOut(step);
    const [, tool, input = ''] = CALL.exec(text) ?? [];
    if (tool !== undefined) {
      const [, purpose = null, command] = (tool === 'Bash' && COMMAND.exec(input)) || [];
      const action: Action = command ? { type: 'run', command, purpose } : { type: 'other', tool, input };
      this.#open.push({ step, action });
      return [{ step, items: callItems(action, UNSTATED) }];
    }
    const [result, failed, output = ''] = RESULT.exec(text) ?? [];
    if (result === undefined) return null;
    const call = this.#open.shift() ?? { step, action: { type: 'other', tool: null } };
    if (call.step !== step) this.#turns.leaveOut(step);
    return [{ step: call.step, items: callItems(call.action, { ending: failed ? 'failed' : 'done', output }) }];
  }
}
