import type { Item, Update } from '../../pipeline/model.js';
import { type ActionResult, type Ending, RUNNING } from '../calls/action.js';
import { insideTag } from '../decoders/prompt-text.js';
import { laterUpdate, type Moment } from '../decoders/steps.js';
import { exitCodeOf, fieldsOf, idOf, textOf } from '../io/fields.js';
import { endedItems, type ToolCall, type ToolResult } from './tools.js';

interface News {
  readonly result: ActionResult;
  readonly moment: Moment;
}

const ENDINGS: ReadonlyMap<unknown, Ending> = new Map([
  ['completed', 'done'],
  ['failed', 'failed'],
  ['killed', 'cancelled'],
  ['stopped', 'cancelled'],
]);
const NOTICE = /<(?:task|bash|agent)-notification>/;
/** It ends the summary, which starts with the command's description. */
const STATED_CODE = /exit code (-?\d+)\)?\.?$/;
const TASK_ID = /\bID: ([\w-]+)/;

/**
 * Follows the commands and sub-agents of a session that run in the background. The news of one can be in another log
 * than its call, and in one that is read earlier.
 */
export class BackgroundTasks {
  readonly #started = new Map<string, { readonly step: string; readonly call: ToolCall; readonly item: Item }>();
  readonly #news = new Map<string, News>();

  /** Takes a call with its result, and the first entry that they gave. */
  noteCall(step: string, call: ToolCall, result: ToolResult, item: Item | undefined, moment: Moment): void {
    const { details, text } = result;
    if (result.ending !== 'done' || !item) return;
    if (item.kind === 'command' && item.status === 'running')
      this.#started.set(idOf(details.backgroundTaskId) ?? TASK_ID.exec(text ?? '')?.[1] ?? step, { step, call, item });
    else if (details.isAsync === true) this.#started.set(idOf(details.agentId) ?? step, { step, call, item });
    else if (item.kind === 'tool') this.#noteLook(call, result, moment);
  }

  /** Takes a text that the program may have put in the person's place, or in the queue. */
  noteText(text: string, moment: Moment): void {
    for (const notice of text.split(NOTICE).slice(1)) {
      const id = firstTag(notice, 'task-id') ?? firstTag(notice, 'shell-id') ?? firstTag(notice, 'agent-id');
      const exitCode = exitCodeOf(STATED_CODE.exec(firstTag(notice, 'summary') ?? '')?.[1]);
      const ending = ENDINGS.get(firstTag(notice, 'status'));
      if (ending) this.#learn(id, { ending, exitCode, output: insideTag(notice, 'result') }, moment);
    }
  }

  /** What the news adds to the steps that started the tasks. */
  updates(): Update[] {
    return [...this.#started].flatMap(([id, { step, call, item }]) => {
      const news = this.#news.get(id);
      if (!news || (item.kind !== 'command' && news.result.ending === 'running')) return [];
      const result = { ...news.result, output: news.result.output ?? item.output ?? null };
      return laterUpdate({ step, items: endedItems(call, result) }, news.moment);
    });
  }

  /** A call that asks after a task, or stops it. */
  #noteLook({ tool, input }: ToolCall, { text, details, truncated }: ToolResult, moment: Moment): void {
    const id = idOf(input.task_id ?? input.bash_id ?? input.shell_id);
    if (id === null || text === null) return;
    if (tool === 'TaskStop' || tool === 'KillShell' || tool === 'KillBash')
      this.#learn(id, { ending: 'cancelled' }, moment);
    if (tool !== 'TaskOutput' && tool !== 'BashOutput') return;
    const [head = ''] = text.split(/<(?:output|stdout|stderr)>/, 1);
    const ending = ENDINGS.get(firstTag(head, 'status')) ?? 'running';
    const shown = (tag: string): string | undefined => insideTag(text, tag)?.replace(/^\n|\n$/g, '');
    // `BashOutput` gives only what was printed since the last look.
    const output =
      tool === 'BashOutput'
        ? [shown('stdout'), shown('stderr')].reduce(withLines, this.#news.get(id)?.result.output ?? '')
        : (textOf(fieldsOf(details.task).output) ?? shown('output'));
    const exitCode = exitCodeOf(firstTag(head, 'exit_code'));
    this.#learn(id, { ending, exitCode, output: output || null, truncated }, moment);
  }

  #learn(id: string | null, told: ActionResult, moment: Moment): void {
    if (id === null) return;
    const known = this.#news.get(id);
    const before = known?.result ?? RUNNING;
    // A task ends once: the kill that follows a stop is no failure, and a stop can come too late.
    const ended = before.ending === 'running' ? told : before;
    const exitCode = ended.exitCode ?? (ended.ending === told.ending ? told.exitCode : null) ?? null;
    const { output = null, truncated = false } = told.output ? told : before;
    const latest = known && (known.moment.time ?? 0) > (moment.time ?? 0) ? known.moment : moment;
    this.#news.set(id, { result: { ending: ended.ending, exitCode, output, truncated }, moment: latest });
  }
}

/** Unlike `join`, a concatenation does not copy the text so far. */
function withLines(text: string, more: string | undefined): string {
  return text && more ? `${text}\n${more}` : text || (more ?? '');
}

/** The text of the first such element: a report further down can hold any tag. */
function firstTag(text: string, tag: string): string | null {
  const end = text.indexOf(`</${tag}>`);
  return end < 0 ? null : (insideTag(text.slice(0, end + tag.length + 3), tag)?.trim() ?? null);
}
