import { useMemo, useState } from 'preact/hooks';
import type { Transcript, TranscriptEntry } from '../../../query/sessions/results.js';
import type { Place } from '../../../query/viewer/session-map.js';
import { sessionPath } from '../state/address.js';
import { api } from '../state/api.js';
import { connection } from '../state/server.js';
import { useStore } from '../state/store.js';

const PIECE = 50;

/** Gives the entry at a place. If it is not here yet, its piece of the session is fetched, and the caller drawn again. */
export function useEntries(sessionId: string, places: readonly Place[]): (place: Place) => TranscriptEntry | undefined {
  const [entries] = useState(() => new Map<string, TranscriptEntry>());
  const [, setArrivals] = useState(0);
  // A new archive brings new places, and a server that is back may answer what failed.
  const requested = useMemo(() => new Set<number>(), [places, useStore(connection)]);

  const fetchPiece = async (from: number): Promise<void> => {
    const piece = await api<Transcript>(sessionPath(sessionId), { parameters: { from, limit: PIECE } });
    for (const entry of piece.entries) entries.set(entry.entry_id, entry);
    setArrivals((arrivals) => arrivals + 1);
  };
  return ({ entry_id, seq }) => {
    const from = seq - (seq % PIECE);
    // The page says so by itself if the server has stopped, or the session is gone.
    if (!requested.has(from)) fetchPiece(from).catch(() => {});
    requested.add(from);
    return entries.get(entry_id);
  };
}
