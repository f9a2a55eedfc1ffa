import { fstatSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PLATFORM_FOLDERS } from '../library/settings/folders.js';
import { messageOf } from '../pipeline/errors.js';
import { safeText } from '../pipeline/text/safe-text.js';
import { answerEvent } from '../recall/hooks/events.js';
import { payloadOf, readPayload } from '../recall/hooks/payload.js';
import { hookHelp, isHookName } from './hook-help.js';

const CHUNK_BYTES = 2 ** 16;

const OPTIONS = {
  db: { type: 'string' },
  config: { type: 'string' },
  demo: { type: 'boolean' },
  junie: { type: 'boolean' },
  once: { type: 'boolean' },
  update: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

/** Whatever happens, the exit code is 0: agents read 2 as "block the prompt". A failure is told on stderr only. */
export async function runHook(name: string, args: string[]): Promise<void> {
  const giveUp = new AbortController();
  const fail = (error: unknown): void => {
    giveUp.abort();
    process.stderr.on('error', () => {});
    process.stderr.write(`${safeText(`deja-etl ${name}: ${messageOf(error)}`)}\n`, () => process.exit(0));
  };
  process.on('uncaughtException', fail);
  // An event comes only once, while a plain hook finds a failure or a compaction in the log again at its next call.
  const [limit, words] = name === 'hook-event' ? [4000, 'four'] : [2000, 'two'];
  const deadline = setTimeout(() => fail(`gave up after ${words} seconds`), limit);
  try {
    const text = await outputOf(name, args, giveUp.signal);
    clearTimeout(deadline);
    // The agent may keep stdin open, so the process would not end by itself.
    if (text === '') process.exit(0);
    process.stdout.write(text, () => process.exit(0));
  } catch (error) {
    if (!giveUp.signal.aborted) fail(error);
  }
}

async function outputOf(name: string, args: string[], signal: AbortSignal): Promise<string> {
  if (!isHookName(name)) throw new Error('there is no such hook. `deja-etl --help` lists them.');
  // Strict, since a misspelt --config would otherwise show the projects that it hides.
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return hookHelp(name);
  const fields = await readPayload(stdin(name === 'hook-event'));
  const options = { ...values, native: values.junie, stamps: join(PLATFORM_FOLDERS.cache, 'live') };
  if (name === 'hook-event') return answerEvent(positionals.slice(1), fields, options, signal);
  const { answerHook } = await import('../recall/hooks/plain-hooks.js');
  return answerHook(name, payloadOf(fields), options, signal);
}

/**
 * Node's streams take a fifth as long to load as Node itself. So where the agent is known to write at once, the first
 * chunk is read without them, and is nearly always the whole payload. Only a stream can be given up on.
 */
async function* stdin(isWritten: boolean): AsyncIterable<Buffer> {
  if (fstatSync(0).isCharacterDevice()) return;
  if (isWritten) yield firstChunk();
  yield* process.stdin;
}

function firstChunk(): Buffer {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    return buffer.subarray(0, readSync(0, buffer));
  } catch {
    // A pipe that does not block has nothing yet.
    return Buffer.alloc(0);
  }
}
