import { join } from 'node:path';
import type { Update } from '../../pipeline/model.js';
import type { Batch, Found } from '../../pipeline/ports.js';
import { claims } from '../decoders/claim.js';
import { shellLineItems, slashCommandIn } from '../decoders/typed-line.js';
import { type Fields, idOf, nonBlankOf, textOf, timeOf } from '../io/fields.js';
import { fileState } from '../io/files.js';
import { historyUnit, standInUpdate } from '../io/prompt-history.js';

/** Below the rank of all that a rollout says. */
const FROM_HISTORY = -1;

/** The threads of a home that only its prompt history still tells of. Its lines name no project. */
export function historyOf(root: string, logged: ReadonlySet<string>, titles: ReadonlyMap<string, string>): Found[] {
  function* read(id: string, records: readonly Fields[]): Iterable<Batch> {
    if (records.every(({ text }) => slashCommandIn(textOf(text) ?? ''))) return;
    const facts = claims([FROM_HISTORY], { title: titles.get(id) });
    yield { sessionId: `codex:${id}`, updates: records.map(updateOf), facts };
  }
  const sessionOf = ({ session_id: id, text }: Fields): string | null => (nonBlankOf(text) === null ? null : idOf(id));
  return historyUnit({ root, file: fileState(join(root, 'history.jsonl')), logged, sessionOf, read });
}

function updateOf({ text: logged, ts: seconds }: Fields): Update {
  const text = textOf(logged) ?? '';
  const items = text.startsWith('!') ? shellLineItems(text) : [{ kind: 'prompt' as const, text }];
  return standInUpdate(timeOf(typeof seconds === 'number' ? seconds * 1000 : null), text, items);
}
