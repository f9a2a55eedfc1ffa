import type { Item, Update } from '../../pipeline/model.js';
import { firstUpdate, isUnique, type StepContent } from '../decoders/steps.js';
import { usageItem } from '../decoders/usage.js';
import { type Fields, fieldsOf, idOf, integerOf, isFields, nonBlankOf } from '../io/fields.js';
import type { LogLine, Seen } from './log-line.js';

/** The "model" of messages that the program wrote itself. */
export const NO_MODEL = '<synthetic>';

/**
 * Counts the model call behind an `assistant` line, and says whether the call is new. A call is logged as a line
 * for each block. All repeat its usage, but early ones with only part of the output, so the largest count stands.
 */
export function countModelCall(line: LogLine, seen: Seen): (StepContent & { readonly isNew: boolean }) | null {
  const { message, requestId, costUSD } = line.record;
  const { id: messageId, model, usage } = fieldsOf(message);
  if (!isFields(usage) || model === NO_MODEL) return null;
  const id = idOf(messageId) ?? idOf(requestId) ?? line.name;
  const known = seen.modelCalls.get(id);
  const outputTokens = integerOf(usage.output_tokens) ?? 0;
  if (known && outputTokens <= known.outputTokens) return null;
  const step = known?.step ?? `usage:${isUnique(id) ? id : line.name}`;
  seen.modelCalls.set(id, { step, outputTokens });
  return { step, items: [callItem(model, usage, costUSD)], isNew: !known };
}

/** Reads the file of side calls, in which one line tells what was sent and a later one what came back. */
export function sideCallReader(): (line: LogLine) => Update[] {
  const models = new Map<string | null, unknown>();
  return (line) => {
    const { source, sent, came } = fieldsOf(line.record.attachment);
    if (isFields(sent)) models.set(nonBlankOf(source), sent.model);
    const { usage } = fieldsOf(came);
    return isFields(usage)
      ? [
          firstUpdate(
            { step: `usage:${line.name}`, items: [callItem(models.get(nonBlankOf(source)), usage)] },
            line,
            null,
          ),
        ]
      : [];
  };
}

/** Only the first releases logged a cost. */
function callItem(model: unknown, usage: Fields, costUsd?: unknown): Item {
  return usageItem({
    model,
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens: usage.cache_read_input_tokens,
    cacheWriteTokens: usage.cache_creation_input_tokens,
    costUsd,
  });
}
