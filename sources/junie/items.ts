import type { Item } from '../../pipeline/model.js';
import { type Fields, fieldsOf, integerOf, listOf, numberOf, simpleName, textOf, wordsOf } from '../io/fields.js';

const GENERATED_BY: ReadonlySet<string> = new Set(['PlanAttachment', 'ContinueTaskAttachment']);

/** Reads only the prompt's text: `extraAttachments` beside it can hold the IDE's tokens. */
export function promptItem(event: Fields): Item {
  const attachments = listOf(event.customAttachments).map((attachment) => simpleName(fieldsOf(attachment).kind));
  const delivery = textOf(event.delivery) ?? textOf(fieldsOf(event.delivery).kind);
  return {
    kind: 'prompt',
    text: wordsOf(event.presentablePrompt) ?? textOf(event.prompt),
    generated: attachments.some((kind) => GENERATED_BY.has(kind)),
    status: simpleName(delivery) === 'Failed' ? 'failed' : null,
  };
}

/** One of the person's answers to the agent's questions. */
export function answerItem(entry: unknown): Item {
  const { question, answer } = fieldsOf(entry);
  return { kind: 'reply', text: textOf(answer), summary: wordsOf(question) };
}

export function usageItem(value: unknown): Item {
  const call = fieldsOf(value);
  const usage = {
    model: wordsOf(call.model),
    inputTokens: integerOf(call.inputTokens),
    outputTokens: integerOf(call.outputTokens),
    cacheReadTokens: integerOf(call.cacheInputTokens),
    cacheWriteTokens: integerOf(call.cacheCreateTokens),
    costUsd: numberOf(call.cost),
  };
  return { kind: 'usage', usage };
}
