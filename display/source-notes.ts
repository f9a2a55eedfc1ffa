import { sentenceList } from '../pipeline/lists.js';
import { SOURCES } from '../sources/registry.js';
import type { Source } from '../sources/source.js';

/** Which of these sources record no tokens, and which record tokens but no cost. Without names, of all sources. */
export function sourceNotes(names?: readonly string[]): string[] {
  const note = (lacks: (records: Source['records']) => boolean, what: string): string[] => {
    const labels = SOURCES.flatMap(({ name, label, records }) =>
      (names?.includes(name) ?? true) && lacks(records) ? label : [],
    );
    return labels.length > 0 ? [`${sentenceList(labels)} ${labels.length > 1 ? 'record' : 'records'} ${what}.`] : [];
  };
  return [
    ...note(({ usage, cost }) => usage && !cost, 'tokens but no cost'),
    ...note(({ usage }) => !usage, 'no tokens or cost'),
  ];
}
