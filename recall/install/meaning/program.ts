import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';

const MOST_LINES = 6;

/** Runs a program to its end, also when it is stopped. Returns null if it succeeds, and else what it said of the cause. */
export async function failureOf(
  file: string,
  args: readonly string[],
  { signal, ...options }: SpawnOptions & { signal: AbortSignal },
): Promise<string | null> {
  signal.throwIfAborted();
  const child = spawn(file, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'], windowsHide: true });
  const stop = (): void => void child.kill('SIGKILL');
  signal.addEventListener('abort', stop);
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    said += text;
  });
  try {
    const [code, killer] = await once(child, 'close');
    signal.throwIfAborted();
    if (code === 0) return null;
    const lines = said.split(/\r?\n/).filter((line) => line.trim() !== '');
    return lines.slice(0, MOST_LINES).join('\n') || `It ended with ${killer ?? `exit code ${code}`}.`;
  } finally {
    signal.removeEventListener('abort', stop);
  }
}
