import { type EntryKind, kindsWith } from '../../../pipeline/kinds.js';
import type { MappedEntry } from '../../../query/viewer/session-map.js';
import { MESSAGE_KINDS } from '../../transcript/entry-parts.js';

export interface KindFilter {
  readonly value: string;
  readonly label: string;
  keeps(place: MappedEntry): boolean;
}

function ofKind(...kinds: readonly EntryKind[]): KindFilter['keeps'] {
  return ({ kind }) => kinds.includes(kind);
}

export function isFailure({ kind, failed }: MappedEntry): boolean {
  return failed || kind === 'failure';
}

export const KIND_FILTERS: readonly KindFilter[] = [
  { value: '', label: 'All', keeps: () => true },
  { value: 'messages', label: 'Messages', keeps: ofKind(...MESSAGE_KINDS) },
  { value: 'commands', label: 'Commands', keeps: ofKind('command') },
  { value: 'edits', label: 'Edits', keeps: ofKind(...kindsWith('diff')) },
  { value: 'failures', label: 'Failures', keeps: isFailure },
  { value: 'refused', label: 'Refused', keeps: ({ refused }) => refused },
  { value: 'thoughts', label: 'Thoughts', keeps: ofKind('thought') },
  { value: 'tools', label: 'Tools', keeps: ofKind('tool', 'file_view', 'attachment', 'compaction') },
];

/** The entries that are kept, each under the prompt that led to it. */
export function withTheirPrompts(places: readonly MappedEntry[], keeps: KindFilter['keeps']): MappedEntry[] {
  const turns = new Set(places.filter(keeps).map(({ turn }) => turn));
  return places.filter((place) => keeps(place) || (place.kind === 'prompt' && turns.has(place.turn)));
}
