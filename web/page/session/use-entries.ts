import { useMemo, useState } from 'preact/hooks';
import type { Transcript, TranscriptEntry } from '../../../query/sessions/results.js';
import type { MappedEntry } from '../../../query/viewer/session-map.js';
import { sessionPath } from '../state/address.js';
import { api } from '../state/api.js';
import { connection } from '../state/server.js';
import { useStore } from '../state/store.js';

const PIECE = 50;
/** The next piece is fetched this many entries before it is needed, in either direction. */
const AHEAD = 15;

export interface Entries {
  /** If the entry is not here yet, its piece of the session is fetched, and the caller is drawn again. */
  entryAt(place: MappedEntry): TranscriptEntry | undefined;
  /** Why the latest piece could not be fetched. */
  readonly error: Error | undefined;
}

export function useEntries(sessionId: string, places: readonly MappedEntry[]): Entries {
  const [entries] = useState(() => new Map<string, TranscriptEntry>());
  const [{ error }, setLatest] = useState<{ error?: Error }>({});
  // A new archive brings new places, and a server that is back may answer what failed.
  const requested = useMemo(() => new Set<number>(), [places, useStore(connection)]);

  const fetchPieceOf = (seq: number): void => {
    const from = seq - (seq % PIECE);
    if (seq < 0 || seq > (places.at(-1)?.seq ?? 0) || requested.has(from)) return;
    requested.add(from);
    api<Transcript>(sessionPath(sessionId), { parameters: { from, limit: PIECE } }).then(
      (piece) => {
        for (const entry of piece.entries) entries.set(entry.entry_id, entry);
        setLatest({});
      },
      (error: Error) => setLatest({ error }),
    );
  };
  return {
    error,
    entryAt({ entry_id, seq }) {
      for (const near of [seq, seq + AHEAD, seq - AHEAD]) fetchPieceOf(near);
      return entries.get(entry_id);
    },
  };
}
