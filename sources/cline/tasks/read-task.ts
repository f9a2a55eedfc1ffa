import type { Item, Update } from '../../../pipeline/model.js';
import type { Batch } from '../../../pipeline/ports.js';
import { withFolders } from '../../../pipeline/projects/folders.js';
import type { ReadReport } from '../../../pipeline/read-report.js';
import { statedEnding, UNSTATED } from '../../calls/action.js';
import { callItems } from '../../calls/call-items.js';
import { claims } from '../../decoders/claim.js';
import { failureItem, replyItem } from '../../decoders/dialogue.js';
import { orImageNote } from '../../decoders/image-prompt.js';
import { RepeatCounter } from '../../decoders/steps.js';
import { SubagentNames } from '../../decoders/subagent-names.js';
import { type Fields, fieldsOf, integerOf, joined, listOf, nonBlankOf, textOf, timeOf } from '../../io/fields.js';
import type { FileState } from '../../io/files.js';
import { readJsonList } from '../../io/json-list.js';
import { parseRecord } from '../../io/json-record.js';
import { TaskCalls, type UpdateHead } from './calls.js';
import { Outcomes } from './outcomes.js';
import { requestItem } from './usage.js';

/** The history files in the folder of a task, which is what older versions called a session. */
export interface TaskFolder {
  readonly id: string;
  readonly shown: FileState;
  readonly sent: FileState;
}

// How far each file is trusted for a task's facts. The higher rank wins.
const FROM_MESSAGES = 0;
const FROM_INDEX = 1;

/** Entries that hold no history. */
const NOISE =
  /^(?:checkpoint_|resume_|api_req_(?:finished|retried)$|mcp_server_request_started$|shell_integration_|load_mcp_documentation$|error_retry$|info$|hook|(?:auto_approval_max_req|mistake_limit)_reached$|conditional_rules_applied$|mcp_notification$|user_feedback_diff$|browser_action_result$|clineignore_error$|command_permission_denied$)/;

/** Reads a folder in `tasks/`. `indexed` is its row in the task index. */
export function readTask({ id, shown, sent }: TaskFolder, indexed: Fields, report: ReadReport): Batch {
  const outcomes = new Outcomes(sent, report);
  const calls = new TaskCalls(outcomes);
  const decoder = new TaskDecoder(calls, report);
  const updates: Update[] = [];
  for (const entry of readJsonList(shown, null, report)) updates.push(...decoder.decode(entry));
  const facts = {
    ...claims([FROM_MESSAGES], { projectDir: outcomes.projectDir }),
    ...claims([FROM_INDEX], {
      projectDir: nonBlankOf(indexed.cwdOnTaskInitialization),
      title: nonBlankOf(indexed.task),
    }),
  };
  return {
    sessionId: `cline:${id}`,
    updates: [...updates, ...calls.finish()],
    facts: withFolders(facts, outcomes.folders),
    repeats: decoder.repeats,
  };
}

/** Turns the entries of `ui_messages.json` into updates. */
class TaskDecoder {
  /** The steps that only say the checklist again. */
  readonly repeats: string[] = [];
  readonly #calls: TaskCalls;
  readonly #report: ReadReport;
  readonly #occurrences = new RepeatCounter();
  readonly #subagents = new SubagentNames();
  /** The question that the next feedback answers, and the step of its reply. */
  #asked: { readonly question: unknown; readonly step: string } | null = null;
  #checklist = '';
  #lastModelCall = '';
  #ordinal = 0;

  constructor(calls: TaskCalls, report: ReadReport) {
    this.#calls = calls;
    this.#report = report;
  }

  decode(entry: Fields): Update[] {
    const name = textOf(entry.type === 'ask' ? entry.ask : entry.say) ?? '';
    const text = orImageNote(textOf(entry.text) ?? '', listOf(entry.images).length > 0);
    const time = timeOf(entry.ts);
    const head = { step: this.#occurrences.next(`task ${time}`), time, ordinal: ++this.#ordinal };
    const json = (): Fields => fieldsOf(parseRecord(text));
    const only = (item: Item): Update[] => [{ ...head, items: [item] }];
    switch (name) {
      case 'task':
      case 'text':
        return only({ kind: name === 'task' || this.#ordinal === 1 ? 'prompt' : 'answer', text });
      case 'user_feedback':
        return this.#feedback(head, text);
      case 'plan_mode_respond':
      case 'act_mode_respond':
        return only({ kind: 'answer', text: textOf(json().response) ?? text });
      case 'reasoning':
        return only({ kind: 'thought', text });
      case 'completion_result':
        return only({ kind: 'result', text: text.replace(/HAS_CHANGES$/, '') });
      case 'followup':
        return this.#question(head, { question: text, ...json() });
      case 'task_progress':
        return this.#isNewChecklist(head, text) ? only({ kind: 'plan', text }) : [];
      case 'condense':
      case 'summarize_task':
        return only({ kind: 'compaction', text });
      case 'browser_action_launch':
      case 'browser_action':
      case 'use_subagents':
      case 'generate_explanation':
      case 'new_task':
      case 'report_bug':
        return [{ ...head, items: callItems({ type: 'other', tool: name, input: text }, UNSTATED) }];
      case 'subagent':
        return [{ ...head, items: listOf(json().items).flatMap(subagentReport) }];
      case 'error':
      case 'api_req_failed':
        return only(failureItem(nonBlankOf(json().message) ?? nonBlankOf(text)));
      case 'command':
        return this.#calls.start(head, name, { command: text.replace(/REQ_APP$/, '') }, entry);
      case 'tool':
      case 'use_mcp_server':
        return this.#calls.start(head, name, json(), entry);
      case 'command_output':
      case 'mcp_server_response':
        this.#calls.addOutput(name === 'command_output' ? 'command' : 'use_mcp_server', text);
        return [];
      case 'diff_error':
        this.#calls.failEdit();
        return [];
      case 'api_req_started':
        this.#calls.passAll();
        this.#asked = null;
        return this.#modelCall(head, json(), entry);
      case 'subagent_usage':
        return this.#modelCall({ ...head, subagent: this.#subagents.of(head.step) }, json(), entry);
      case 'deleted_api_reqs':
        return this.#modelCall(head, json(), entry);
      default:
        if (!NOISE.test(name)) this.#report.unknown(name);
        this.#report.ignored++;
        return [];
    }
  }

  /** The checklist is logged with nearly every call. */
  #isNewChecklist({ step }: UpdateHead, text: string): boolean {
    const isNew = text.trim() !== this.#checklist;
    if (!isNew) this.repeats.push(step);
    this.#checklist = text.trim();
    return isNew;
  }

  /** A choice among the options is noted in the question, and may come as feedback too. */
  #question(head: UpdateHead, { question, options, selected }: Fields): Update[] {
    const step = `${head.step} reply`;
    this.#asked = { question, step };
    const asking = { ...head, items: callItems({ type: 'ask', questions: [{ question, options }] }, UNSTATED) };
    return nonBlankOf(selected) ? [asking, { ...head, step, items: [replyItem(question, selected)] }] : [asking];
  }

  #feedback(head: UpdateHead, text: string): Update[] {
    const asked = this.#asked;
    this.#asked = null;
    if (asked) return [{ ...head, step: asked.step, items: [replyItem(asked.question, text)] }];
    return [{ ...head, items: [this.#calls.justRefused ? replyItem(null, text) : { kind: 'prompt', text }] }];
  }

  #modelCall(head: UpdateHead, call: Fields, entry: Fields): Update[] {
    if (integerOf(call.tokensIn) === null && integerOf(call.tokensOut) === null) return [];
    const item = requestItem(call, fieldsOf(entry.modelInfo), entry.say === 'api_req_started' ? 1 : 0);
    // A restore replaces the calls that it removes with their sum. The sum is named as a version of the first of them,
    // and as the oldest one, so it counts only if those calls were never archived.
    const follower = `call after ${this.#lastModelCall}`;
    const naming = entry.say === 'deleted_api_reqs' ? { step: follower, revisedAt: 0 } : { alias: follower };
    this.#lastModelCall = head.step;
    return [{ ...head, ...naming, items: [item] }];
  }
}

/** Of a sub-agent's work, a task keeps only what it was asked and what it answered. */
function subagentReport(item: unknown): Item[] {
  const { prompt, status, result, error } = fieldsOf(item);
  return callItems(
    { type: 'other', tool: 'subagent', input: prompt },
    { ...statedEnding(status), output: joined(result, error) },
  );
}
