import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PLATFORM_FOLDERS } from '../library/settings/folders.js';
import { messageOf } from '../pipeline/errors.js';
import { safeText } from '../pipeline/text/safe-text.js';
import { answerEvent } from '../recall/hooks/events.js';
import { payloadOf, readPayload } from '../recall/hooks/payload.js';
import type { Fields } from '../sources/io/fields.js';
import { hookHelp, isHookName } from './hook-help.js';
import { hookInput } from './hook-input.js';

/** Less than the shortest limit that an agent sets. */
const PAYLOAD_MS = 2000;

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
    if (giveUp.signal.aborted) return;
    giveUp.abort();
    process.stderr.on('error', () => {});
    process.stderr.write(`${safeText(`deja-etl ${name}: ${messageOf(error)}`)}\n`, () => process.exit(0));
  };
  process.on('uncaughtException', fail);
  // An event comes only once, while a plain hook finds a failure or a compaction in the log again at its next call.
  const [limit, words] = name === 'hook-event' ? [4000, 'four'] : [2000, 'two'];
  const deadline = setTimeout(() => fail(`gave up after ${words} seconds`), limit);
  const waiting = setTimeout(() => fail('gave up after two seconds without a whole payload'), PAYLOAD_MS);
  const read = (): Promise<Fields> => readPayload(hookInput()).finally(() => clearTimeout(waiting));
  try {
    const text = await outputOf(name, args, read, giveUp.signal);
    clearTimeout(deadline);
    // The agent may keep stdin open, so the process would not end by itself.
    if (text === '') process.exit(0);
    process.stdout.write(text, () => process.exit(0));
  } catch (error) {
    fail(error);
  }
}

async function outputOf(
  name: string,
  args: string[],
  read: () => Promise<Fields>,
  signal: AbortSignal,
): Promise<string> {
  if (!isHookName(name)) throw new Error('there is no such hook. `deja-etl --help` lists them.');
  // Strict, since a misspelt --config would otherwise show the projects that it hides.
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return hookHelp(name);
  const fields = await read();
  const options = { ...values, native: values.junie, stamps: join(PLATFORM_FOLDERS.cache, 'live') };
  if (name === 'hook-event') return answerEvent(positionals.slice(1), fields, options, signal);
  const { answerHook } = await import('../recall/hooks/plain-hooks.js');
  return answerHook(name, payloadOf(fields), options, signal);
}
