// Does one `run` for the viewer's server. If the server ends first, the run stops and the archive stays as it was.
import { requestEmbedding } from '../../library/background/embedding.js';
import { loadedRoots, readLoaded, usualAndLoadedRoots } from '../../library/background/loaded-roots.js';
import { paced } from '../../library/background/pacing.js';
import { loadSettings, type SettingsOptions } from '../../library/settings/settings.js';
import { type RunResult, run, runUnattended } from '../../library/write/run.js';
import { messageOf } from '../../pipeline/errors.js';
import type { Progress } from '../../pipeline/run.js';

export interface UpdateJob {
  readonly options: SettingsOptions;
  /** Nobody asked for it, so it waits for its turn and reads no new root. */
  readonly inBackground: boolean;
}

export type UpdateState =
  | { readonly phase: 'idle' }
  | { readonly phase: 'running'; readonly progress: Progress | null }
  | { readonly phase: 'done'; readonly result: Omit<RunResult, 'problems' | 'unknown_kinds'> }
  | { readonly phase: 'failed'; readonly error: string };

/** How a run in the background ends that has not failed. `left`: another viewer's run was waiting. */
export type UpdateMessage = UpdateState | { readonly phase: 'kept up' } | { readonly phase: 'left' };

const stop = new AbortController();
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) process.once(event, () => stop.abort());

process.once('message', async ({ options, inBackground }: UpdateJob) => {
  try {
    await send(await (inBackground ? keepUp(options) : update(options)));
  } catch (error) {
    await send({ phase: 'failed', error: messageOf(error) });
  }
  if (process.connected) process.disconnect();
});

async function update(options: SettingsOptions): Promise<UpdateMessage> {
  const settings = await loadSettings(options);
  const roots = usualAndLoadedRoots(settings, ...(await readLoaded(settings.db)));
  const onProgress = (progress: Progress): void => void send({ phase: 'running', progress });
  const { problems, unknown_kinds, ...result } = await run({ ...options, ...roots, signal: stop.signal, onProgress });
  return { phase: 'done', result };
}

async function keepUp(options: SettingsOptions): Promise<UpdateMessage> {
  const settings = await loadSettings(options);
  const { db } = settings;
  const load = async (signal: AbortSignal) => {
    // Chosen only now: the wait can be long, and the settings or the archive may have changed.
    const roots = loadedRoots(await loadSettings(options), ...(await readLoaded(db)));
    return roots ? runUnattended({ ...options, ...roots, signal, lockWaitMs: 0 }) : { run_id: null };
  };
  // A hook's run may read more roots, and must happen even if the viewer is closed first.
  const result = await paced(db, stop.signal, load, 'viewer');
  if (result) requestEmbedding(settings, options.config);
  return { phase: result ? 'kept up' : 'left' };
}

/** It is no error if the server is gone. */
function send(message: UpdateMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}
