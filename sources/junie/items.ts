import type { Item } from '../../pipeline/model.js';
import { type Fields, fieldsOf, integerOf, listOf, nonBlankOf, numberOf, simpleName, textOf } from '../io/fields.js';

const GENERATED_BY: ReadonlySet<string> = new Set(['PlanAttachment', 'ContinueTaskAttachment']);

/** Reads only the prompt's text: `extraAttachments` beside it can hold the IDE's tokens. */
export function promptItem(event: Fields): Item {
  const attachments = listOf(event.customAttachments).map((attachment) => simpleName(fieldsOf(attachment).kind));
  const delivery = textOf(event.delivery) ?? textOf(fieldsOf(event.delivery).kind);
  return {
    kind: 'prompt',
    text: nonBlankOf(event.presentablePrompt) ?? textOf(event.prompt),
    generated: attachments.some((kind) => GENERATED_BY.has(kind)),
    status: simpleName(delivery) === 'Failed' ? 'failed' : null,
  };
}

/** One of the person's answers to the agent's questions. */
export function answerItem(entry: unknown): Item {
  const { question, answer } = fieldsOf(entry);
  return { kind: 'reply', text: textOf(answer), summary: nonBlankOf(question) };
}

/** Unlike `usageItem`, it keeps a logged cost of 0. */
export function modelCallItem(value: unknown): Item {
  const call = fieldsOf(value);
  const usage = {
    model: nonBlankOf(call.model),
    inputTokens: integerOf(call.inputTokens),
    outputTokens: integerOf(call.outputTokens),
    cacheReadTokens: integerOf(call.cacheInputTokens),
    cacheWriteTokens: integerOf(call.cacheCreateTokens),
    costUsd: numberOf(call.cost),
  };
  return { kind: 'usage', usage };
}
