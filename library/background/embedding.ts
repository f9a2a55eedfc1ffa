import { modelState } from '../../search/meaning/model-state.js';
import { tryLock } from '../../sinks/duckdb/publish/lock.js';
import type { Settings } from '../settings/settings.js';
import { embedAfter } from '../write/run.js';
import { makeStateFolder, stateFile } from './folder.js';
import { inSpareTurn } from './pacing.js';
import { requestRun } from './request.js';

const isOn = ({ modelsDir }: Settings): boolean => modelState(modelsDir).state === 'on';

/** One process at a time, which looks again before it ends. What it cannot embed, `doctor` counts as waiting. */
export async function embedInSpareTurns(settings: Settings, signal: AbortSignal): Promise<void> {
  const { db } = settings;
  if (!isOn(settings)) return;
  makeStateFolder(db);
  const release = await tryLock(stateFile(db, 'vectors'));
  if (!release) return;
  await embedAfter(settings, { signal, lockWaitMs: 0, pace: (write) => inSpareTurn(db, write) }).finally(release);
}

/** Leaves that to a process of its own, since it may wait for minutes. */
export function requestEmbedding(settings: Settings, config: string | undefined): void {
  if (isOn(settings)) requestRun({ db: settings.db, config, onlyEmbed: true });
}
