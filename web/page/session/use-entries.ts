import { useMemo, useRef, useState } from 'preact/hooks';
import type { Transcript, TranscriptEntry } from '../../../query/sessions/results.js';
import type { MappedEntry, SessionMap } from '../../../query/viewer/session-map.js';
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

export function useEntries(map: SessionMap): Entries {
  const [entries] = useState(() => new Map<string, { entry: TranscriptEntry; round: number }>());
  const [{ error }, setLatest] = useState<{ error?: Error }>({});
  // With a new map any entry may have changed, and a server that is back may answer what failed. What is in view is
  // asked for again, and shown as it was until then.
  const rounds = useRef(0);
  const { round, requested } = useMemo(
    () => ({ round: ++rounds.current, requested: new Set<number>() }),
    [map, useStore(connection)],
  );
  const lastSeq = useMemo(() => map.places.reduce((last, { seq }) => Math.max(last, seq), 0), [map]);

  const fetchPieceOf = (seq: number): void => {
    const from = seq - (seq % PIECE);
    if (seq < 0 || seq > lastSeq || requested.has(from)) return;
    requested.add(from);
    api<Transcript>(sessionPath(map.session.session_id), { parameters: { from, limit: PIECE } }).then(
      (piece) => {
        for (const entry of piece.entries) {
          // Replies can overtake each other.
          if ((entries.get(entry.entry_id)?.round ?? 0) <= round) entries.set(entry.entry_id, { entry, round });
        }
        setLatest({});
      },
      (error: Error) => setLatest({ error }),
    );
  };
  return {
    error,
    entryAt({ entry_id, seq }) {
      for (const near of [seq, seq + AHEAD, seq - AHEAD]) fetchPieceOf(near);
      return entries.get(entry_id)?.entry;
    },
  };
}
