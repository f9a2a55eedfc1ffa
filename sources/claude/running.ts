import { ReadReport } from '../../pipeline/read-report.js';
import { openingRecords, withinReach } from '../io/running-log.js';
import type { RunningSessions } from '../live.js';
import { NO_FILES } from './discover.js';
import { sessionNamedBy } from './facts.js';
import { readSession } from './read-session.js';

export const running: RunningSessions = {
  read({ session, log: path }) {
    const log = withinReach(path);
    return log && { batches: readSession({ ...NO_FILES, id: session, log }, new ReadReport()), isWhole: !log.excerpt };
  },
  originsOf: ({ log }) => [...new Set(openingRecords(log).flatMap((record) => sessionNamedBy(record) ?? []))],
};
