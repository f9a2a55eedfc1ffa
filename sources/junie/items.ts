import type { Item } from '../../pipeline/model.js';
import { isImageFile, orImageNote } from '../decoders/image-prompt.js';
import { usageItem } from '../decoders/usage.js';
import { type Fields, fieldsOf, listOf, nonBlankOf, numberOf, simpleName, textOf } from '../io/fields.js';

const GENERATED_BY: ReadonlySet<string> = new Set(['PlanAttachment', 'ContinueTaskAttachment']);

/** Reads only the prompt's text: `extraAttachments` beside it can hold the IDE's tokens. */
export function promptItem(event: Fields): Item {
  const text = nonBlankOf(event.presentablePrompt) ?? textOf(event.prompt);
  const delivery = textOf(event.delivery) ?? textOf(fieldsOf(event.delivery).kind);
  return {
    kind: 'prompt',
    text: listOf(event.customAttachments).some(isImage) ? orImageNote(text ?? '', true) : text,
    generated: attachedKinds(event).some((kind) => GENERATED_BY.has(kind)),
    status: simpleName(delivery) === 'Failed' ? 'failed' : null,
  };
}

/** The command of a prompt that the person typed for the shell. */
export function typedCommand(event: Fields): string | null {
  if (!attachedKinds(event).includes('BashCommandAttachment')) return null;
  return (
    nonBlankOf(event.prompt)
      ?.trim()
      .replace(/^!+\s*/, '') ?? null
  );
}

/** An attachment is a path, or an object of some kind. */
function isImage(attachment: unknown): boolean {
  const { kind, path } = fieldsOf(attachment);
  return isImageFile(path ?? attachment) || simpleName(kind).includes('Image');
}

function attachedKinds(event: Fields): string[] {
  return listOf(event.customAttachments).map((attachment) => simpleName(fieldsOf(attachment).kind));
}

/** A cost of 0 is a price here. */
export function modelCallItem(value: unknown): Item {
  const { model, inputTokens, outputTokens, cacheInputTokens, cacheCreateTokens, cost } = fieldsOf(value);
  const call = {
    model,
    calls: 1,
    inputTokens,
    outputTokens,
    cacheReadTokens: cacheInputTokens,
    cacheWriteTokens: cacheCreateTokens,
  };
  return usageItem(call, numberOf(cost));
}
