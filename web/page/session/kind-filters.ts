import type { EntryKind } from '../../../pipeline/kinds.js';
import type { Place } from '../../../query/viewer/session-map.js';
import { MESSAGE_KINDS } from '../../transcript/entry.js';

export interface KindFilter {
  readonly value: string;
  readonly label: string;
  keeps(place: Place): boolean;
}

function ofKind(...kinds: readonly EntryKind[]): KindFilter['keeps'] {
  return ({ kind }) => kinds.includes(kind);
}

export function isFailure({ kind, failed }: Place): boolean {
  return failed || kind === 'failure';
}

export const KIND_FILTERS: readonly KindFilter[] = [
  { value: '', label: 'All', keeps: () => true },
  { value: 'messages', label: 'Messages', keeps: ofKind(...MESSAGE_KINDS) },
  { value: 'commands', label: 'Commands', keeps: ofKind('command') },
  { value: 'edits', label: 'Edits', keeps: ofKind('edit', 'proposal') },
  { value: 'failures', label: 'Failures', keeps: isFailure },
  { value: 'thoughts', label: 'Thoughts', keeps: ofKind('thought') },
  { value: 'tools', label: 'Tools', keeps: ofKind('tool', 'file_view', 'attachment', 'compaction') },
];

/** The entries that are kept, each under the prompt that led to it. */
export function withTheirPrompts(places: readonly Place[], keeps: KindFilter['keeps']): Place[] {
  const turns = new Set(places.filter(keeps).map(({ turn }) => turn));
  return places.filter((place) => keeps(place) || (place.kind === 'prompt' && turns.has(place.turn)));
}
