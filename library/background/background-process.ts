// The process that `requestRun` starts. Nobody hears it, so a failure is left beside the archive for `doctor`.
import { existsSync } from 'node:fs';
import { messageOf } from '../../pipeline/errors.js';
import { requireSource } from '../../sources/registry.js';
import { resolveRoots } from '../settings/roots.js';
import { loadSettings, type Settings } from '../settings/settings.js';
import { runUnattended } from '../write/run.js';
import { embedInSpareTurns } from './embedding.js';
import { recordFailure } from './outcome.js';
import { paced } from './pacing.js';
import type { DatedRequest } from './request.js';
import { awaitTurnEnd, type Turn } from './turn-watch.js';

const stop = new AbortController();
for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(event, () => stop.abort());

async function serve(request: DatedRequest, signal: AbortSignal): Promise<void> {
  const settings = await loadSettings(request).catch(() => loadSettings(request, { ignoreConfig: true }));
  const { db } = settings;
  if (!existsSync(db)) return;
  try {
    if (request.after) await awaitTurnEnd(db, turnOf(request.after, request.at, settings), signal);
    const load = (signal: AbortSignal) => runUnattended({ db, config: request.config, signal, lockWaitMs: 0 });
    if (request.onlyEmbed || (await paced(db, signal, load))) await embedInSpareTurns(settings, signal);
  } catch (error) {
    if (!signal.aborted && existsSync(db)) recordFailure(db, messageOf(error));
  }
}

function turnOf({ source, session }: NonNullable<DatedRequest['after']>, at: number, settings: Settings): Turn {
  const roots = resolveRoots(settings, {}).flatMap((root) => (root.source === source ? root.path : []));
  return { session, at, logs: () => requireSource(source).live?.logsOf(roots, session) ?? [] };
}

void serve(JSON.parse(process.argv[2] ?? ''), stop.signal);
