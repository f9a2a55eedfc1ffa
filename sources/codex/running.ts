import { basename } from 'node:path';
import { ReadReport } from '../../pipeline/read-report.js';
import { fieldsOf, idOf } from '../io/fields.js';
import { openingRecords, withinReach } from '../io/running-log.js';
import type { RunningSessions } from '../live.js';
import { readAlone } from './discover.js';

export const running: RunningSessions = {
  read({ session, log: path }) {
    const log = withinReach(path);
    if (!log || session === null) return null;
    const rollout = { ...log, name: basename(log.path), threadId: session, revertId: null, compressed: false };
    return { batches: readAlone(rollout, new ReadReport()), isWhole: !log.excerpt };
  },
  originsOf: ({ log }) =>
    openingRecords(log).flatMap(
      ({ type, payload }) => (type === 'session_meta' && idOf(fieldsOf(payload).forked_from_id)) || [],
    ),
};
