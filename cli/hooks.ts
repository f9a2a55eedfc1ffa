import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PLATFORM_FOLDERS } from '../library/settings/settings.js';
import { messageOf } from '../pipeline/errors.js';
import { safeText } from '../pipeline/text/safe-text.js';
import { answerHook, isHookName } from '../recall/hooks/answer.js';
import { readPayload } from '../recall/hooks/payload.js';
import { hookHelp } from './hook-help.js';

const DEADLINE_MS = 2000;

const OPTIONS = {
  db: { type: 'string' },
  config: { type: 'string' },
  demo: { type: 'boolean' },
  junie: { type: 'boolean' },
  once: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

/** Whatever happens, the exit code is 0: Junie reads 2 as "block the prompt". A failure is told on stderr only. */
export async function runHook(name: string, args: string[]): Promise<void> {
  const giveUp = new AbortController();
  const fail = (error: unknown): void => {
    giveUp.abort();
    process.stderr.write(`${safeText(`deja-etl ${name}: ${messageOf(error)}`)}\n`, () => process.exit(0));
  };
  process.on('uncaughtException', fail);
  process.stderr.on('error', () => {});
  const deadline = setTimeout(() => fail('gave up after two seconds'), DEADLINE_MS);
  try {
    const text = await outputOf(name, args, giveUp.signal);
    clearTimeout(deadline);
    // The agent may keep stdin open, so the process would not end by itself.
    process.stdout.write(text, () => process.exit(0));
  } catch (error) {
    if (!giveUp.signal.aborted) fail(error);
  }
}

async function outputOf(name: string, args: string[], signal: AbortSignal): Promise<string> {
  if (!isHookName(name)) throw new Error('there is no such hook. `deja-etl --help` lists them.');
  // Strict, since a misspelt --config would otherwise show the projects that it hides.
  const { values } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return hookHelp(name);
  const payload = await readPayload(process.stdin.isTTY ? [] : process.stdin);
  return answerHook(name, payload, { ...values, stamps: join(PLATFORM_FOLDERS.cache, 'live') }, signal);
}
