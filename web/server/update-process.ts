// Does one `run` for the viewer's server. If the server ends first, the run stops and the archive stays as it was.
import type { SettingsOptions } from '../../library/settings/settings.js';
import { type RunResult, run } from '../../library/write/run.js';
import { messageOf } from '../../pipeline/errors.js';
import type { Progress } from '../../pipeline/run.js';

export type UpdateState =
  | { readonly phase: 'idle' }
  | { readonly phase: 'running'; readonly progress: Progress | null }
  | { readonly phase: 'done'; readonly result: Omit<RunResult, 'problems' | 'unknown_kinds'> }
  | { readonly phase: 'failed'; readonly error: string };

const stop = new AbortController();
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) process.once(event, () => stop.abort());

process.once('message', async (options: SettingsOptions) => {
  const onProgress = (progress: Progress): void => void send({ phase: 'running', progress });
  try {
    const { problems, unknown_kinds, ...result } = await run({ ...options, signal: stop.signal, onProgress });
    await send({ phase: 'done', result });
  } catch (error) {
    await send({ phase: 'failed', error: messageOf(error) });
  }
  if (process.connected) process.disconnect();
});

/** It is no error if the server is gone. */
function send(state: UpdateState): Promise<unknown> {
  return new Promise((resolve) => process.send?.(state, resolve));
}
