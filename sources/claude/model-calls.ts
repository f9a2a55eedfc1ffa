import type { Item, Update } from '../../pipeline/model.js';
import { isUnique, namesOf, type StepContent } from '../decoders/steps.js';
import { usageItem } from '../decoders/usage.js';
import { type Fields, fieldsOf, idOf, integerOf, isFields, listOf, nonBlankOf } from '../io/fields.js';
import { type LogLine, type Seen, startOn } from './log-line.js';

/** The "model" of messages that the program wrote itself. */
export const NO_MODEL = '<synthetic>';

/** The rounds of a request that are billed, but that its own counts leave out. */
const BILLED_APART: ReadonlySet<unknown> = new Set(['advisor_message', 'compaction']);

/**
 * Counts the model call behind an `assistant` line, and says whether the call is new. A call is logged as a line
 * for each block. All repeat its usage, but early ones with only part of the output, so the largest count stands.
 *
 * @param exchange Names the prompt that the line answers. An id that is only a counter holds no further.
 */
export function countModelCall(
  line: LogLine,
  seen: Seen,
  exchange: string,
): (StepContent & { readonly isNew: boolean }) | null {
  const { message, requestId, costUSD } = line.record;
  const { id: messageId, model, usage } = fieldsOf(message);
  if (!isFields(usage) || model === NO_MODEL) return null;
  const id = idOf(messageId) ?? idOf(requestId) ?? line.name;
  const call = isUnique(id) ? id : `${exchange} ${id}`;
  const known = seen.modelCalls.get(call);
  const extent = (integerOf(usage.output_tokens) ?? 0) + listOf(usage.iterations).length;
  if (known && extent <= known.extent) return null;
  const names = known ? { step: known.step } : namesOf(id, line.name, 'usage:');
  seen.modelCalls.set(call, { step: names.step, extent });
  return { ...names, items: requestItems(model, usage, costUSD), isNew: !known };
}

/** Reads the file of side calls, in which one line tells what was sent and a later one what came back. */
export function sideCallReader(): (line: LogLine) => Update[] {
  const models = new Map<string | null, unknown>();
  return (line) => {
    const { source, sent, came } = fieldsOf(line.record.attachment);
    if (isFields(sent)) models.set(nonBlankOf(source), sent.model);
    const { usage } = fieldsOf(came);
    if (!isFields(usage)) return [];
    const items = requestItems(models.get(nonBlankOf(source)), usage);
    return [startOn(line, { step: `usage:${line.name}`, items }, null)];
  };
}

/** The request's own counts, which sum up its model's rounds, and then each other round. Only the first releases logged a cost. */
function requestItems(model: unknown, usage: Fields, costUsd?: unknown): Item[] {
  const rounds = listOf(usage.iterations).map(fieldsOf);
  const own = rounds.filter(({ type }) => type === 'message');
  const apart = rounds.filter(({ type }) => BILLED_APART.has(type));
  return [callItem(model, usage, own, costUsd), ...apart.map((round) => callItem(round.model ?? model, round, []))];
}

function callItem(model: unknown, usage: Fields, rounds: readonly Fields[], costUsd?: unknown): Item {
  const inRounds = rounds.reduce((sum, round) => sum + (writtenForAnHour(round) ?? 0), 0);
  return usageItem({
    model,
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens: usage.cache_read_input_tokens,
    cacheWriteTokens: usage.cache_creation_input_tokens,
    cacheWrite1hTokens: rounds.length > 1 && inRounds > 0 ? inRounds : writtenForAnHour(usage),
    speed: usage.speed,
    calls: Math.max(1, rounds.length),
    costUsd,
  });
}

function writtenForAnHour(usage: Fields): number | null {
  return integerOf(fieldsOf(usage.cache_creation).ephemeral_1h_input_tokens);
}
