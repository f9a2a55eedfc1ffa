import type { Item, Job } from '../../pipeline/model.js';
import { type Refusal, refusalIn } from '../../pipeline/refusals.js';
import { inputText } from '../decoders/content-text.js';
import { replyItem } from '../decoders/dialogue.js';
import { fieldsOf, joined, listOf, nonBlankOf } from '../io/fields.js';
import { acpAction, acpNews } from './acp-tools.js';
import type { Action, ActionResult, Ending, Read } from './action.js';
import { ideAction } from './ide-tools.js';

const STATUSES: Readonly<Record<Ending, string | null>> = {
  running: 'running',
  done: 'completed',
  failed: 'failed',
  refused: 'refused',
  cancelled: 'cancelled',
  unstated: null,
};

export function statusOf({ ending, word }: ActionResult): string | null {
  return STATUSES[ending] ?? word ?? null;
}

/** The entries for an action and what came of it, whichever agent logged it. A call that gives no other is a `tool`. */
export function callItems(action: Action, logged: ActionResult): Item[] {
  const refusal = refusalOf(logged);
  if (!refusal) return stepItems(action, logged, logged.ending === 'refused');
  const { cause, words } = refusal;
  const ending = cause === 'stopped' && logged.ending !== 'refused' ? 'cancelled' : 'refused';
  const items = stepItems(
    action,
    { ...logged, ending, replies: [] },
    cause === 'declined' || logged.ending === 'refused',
  );
  return words === null ? items : [...items, replyItem(null, words)];
}

/** Most agents log a step that was declined, barred or stopped as one that failed, and only their wording tells. */
function refusalOf({ ending, output, note, exitCode = null }: ActionResult): Refusal | null {
  if (ending !== 'failed' && ending !== 'refused') return null;
  return refusalIn(output ?? '', exitCode) ?? refusalIn(note ?? '', exitCode);
}

/** @param wasOffered The person saw the work and declined it, so it keeps its kind. */
function stepItems(action: Action, result: ActionResult, wasOffered: boolean): Item[] {
  const served = action.type === 'other' && (ideAction(action, result) ?? acpAction(action, result));
  const [meant, outcome] = served || [action, result];
  const items = ownItems(meant, outcome, wasOffered);
  return items.length > 0 || action.tool === undefined ? items : [toolItem(action, result)];
}

/** The entries of an action's own kind. */
function ownItems(action: Action, result: ActionResult, wasOffered: boolean): Item[] {
  const { ending, output = null, exitCode = null, truncated = false, note = null, replies = [] } = result;
  const status = statusOf(result);
  if (action.type === 'run') {
    const summary = action.purpose ?? note;
    const { command: text, byPerson = false } = action;
    const item: Item = { kind: 'command', text, summary, status, output, exitCode, truncated, byPerson };
    return [result.job === undefined ? item : { ...item, job: { id: result.job } }];
  }
  if (action.type === 'ask') {
    const questions = action.questions.map(({ question, options }) => questionItem(question, options, status));
    // The replies follow all the questions, so that each question keeps its place in the step when they come.
    return [...questions, ...replies.map(({ question, answer }) => replyItem(question, answer))];
  }
  // Of work that failed or is unfinished, the call's arguments and its error tell more than the work would.
  const isUndone = ending !== 'done' && ending !== 'unstated' && !wasOffered;
  if (action.type === 'other' || (isUndone && action.tool !== undefined)) return [];
  if (action.type === 'plan') {
    const text = joined(action.text, todoList(action.todos));
    return [{ kind: 'plan', text, status: ending === 'refused' ? status : null }];
  }
  // A file tool's output is worth keeping only as the reason why nothing was done: otherwise it is the file, or "ok".
  const text = note ?? (ending === 'failed' || ending === 'refused' ? output : null);
  if (action.type === 'edit') return action.files.map((file) => ({ kind: 'edit', status, text, ...file }));
  return action.path === null ? [] : [{ kind: 'file_view', path: action.path, status, text, summary: rangeOf(action) }];
}

/** The one place where a call's arguments become text. */
function toolItem({ tool = null, input, namedFile: path = null }: Action, result: ActionResult): Item {
  const { output: told = null, note, truncated = false } = result;
  const output = note ? joined(note, told) : told;
  const item: Item = { kind: 'tool', tool, status: statusOf(result), text: inputText(input), output, path, truncated };
  const polled = acpNews({ type: 'other', tool, input }, result);
  return polled ? { ...item, job: jobOf(polled.job, polled.told) } : item;
}

function jobOf(id: string, told: ActionResult): Job {
  const { exitCode = null, output = null, truncated = false } = told;
  return { id, news: { status: statusOf(told), exitCode, output, truncated } };
}

/** Such as `lines 1-40`. Null for a whole file. */
function rangeOf({ firstLine = null, lastLine = null }: Read): string | null {
  return firstLine === null && lastLine === null ? null : `lines ${firstLine ?? 1}-${lastLine ?? ''}`;
}

function questionItem(question: unknown, options: unknown, status: string | null): Item {
  const choices = listOf(options).map((option) => {
    const { title, label, description } = fieldsOf(option);
    return joined(option, title, label, description)?.replace('\n', ': ');
  });
  return { kind: 'question', status, text: nonBlankOf(question), output: joined(...choices) };
}

function todoList(todos: unknown): string {
  const lines = listOf(todos).flatMap((todo) => {
    const { content, step, status } = fieldsOf(todo);
    const text = nonBlankOf(content) ?? nonBlankOf(step);
    const state = status === 'in_progress' ? 'running' : nonBlankOf(status);
    return text === null ? [] : `- ${state === null ? '' : `[${state}] `}${text}`;
  });
  return lines.join('\n');
}
