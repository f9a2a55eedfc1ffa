// The process that `requestRun` starts. Nobody hears it, so a failure is left beside the archive for `doctor`.
import { existsSync } from 'node:fs';
import { messageOf } from '../../pipeline/errors.js';
import { loadSettings } from '../settings/settings.js';
import { run } from '../write/run.js';
import { recordFailure } from './outcome.js';
import { paced } from './pacing.js';
import type { DatedRequest } from './request.js';

const stop = new AbortController();
for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(event, () => stop.abort());

async function serve(request: DatedRequest, signal: AbortSignal): Promise<void> {
  const settings = await loadSettings(request).catch(() => loadSettings(request, { ignoreConfig: true }));
  const { db } = settings;
  if (!existsSync(db)) return;
  try {
    await paced(db, signal, (signal) => run({ db, config: request.config, signal, lockWaitMs: 0 }));
  } catch (error) {
    if (!signal.aborted && existsSync(db)) recordFailure(db, messageOf(error));
  }
}

void serve(JSON.parse(process.argv[2] ?? ''), stop.signal);
