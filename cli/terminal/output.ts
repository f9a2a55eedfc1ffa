import { once } from 'node:events';
import colors from 'picocolors';
import { escapeControls } from '../../display/json.js';
import { systemCode } from '../../pipeline/errors.js';
import { safeText } from '../../pipeline/text/safe-text.js';
import { Pager } from './pager.js';

/** Picocolors alone would also colour a pipe under CI, and on Windows. */
export const style = colors.createColors(colors.isColorSupported && process.stdout.isTTY === true);

/** The width to fit, or Infinity for a pipe, which loses nothing. */
export function terminalWidth(): number {
  return process.stdout.isTTY ? process.stdout.columns || 80 : Number.POSITIVE_INFINITY;
}

/** `deja-etl list | head` is no failure. Any other failure to write is. */
export function endOnClosedPipe(): void {
  process.stdout.on('error', (error) => {
    if (systemCode(error) === 'EPIPE') process.exit();
    paging = null;
    warn(`Cannot write the output: ${error.message}`);
    process.exit(EXIT.failed);
  });
  // Diagnostics that nobody reads must not stop a run.
  process.stderr.on('error', () => {});
}

/** While output is paged: the pager, and the diagnostics that wait for it to leave the screen. */
let paging: { readonly pager: Pager; readonly warnings: string[] } | null = null;

/** Until `endPaging`, long output to a terminal goes through the pager. */
export function startPaging(): void {
  const pager = process.stdout.isTTY ? Pager.chosen() : null;
  paging = pager && { pager, warnings: [] };
}

export async function endPaging(): Promise<void> {
  if (paging === null) return;
  const { pager, warnings } = paging;
  await pager.end();
  paging = null;
  for (const message of warnings) warn(message);
}

/** Writes to stdout as it is, and waits for a slow reader. */
export async function write(text: string): Promise<void> {
  if (paging) {
    if (await paging.pager.write(text)) return;
    // The reader has quit, which is no more a failure than a closed pipe.
    await endPaging();
    process.exit();
  }
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Prints lines of results. Stored text in them must have been through `safeText` or `safeLine`. */
export function print(lines: string | readonly string[]): Promise<void> {
  return write(`${[lines].flat().join('\n')}\n`);
}

/** Stored text that is to be used as it is. A pipe gets it unchanged, and a terminal gets it safe. */
export function writeVerbatim(text: string): Promise<void> {
  return write(process.stdout.isTTY ? safeText(text) : text);
}

export function printJson(value: unknown): Promise<void> {
  return print(escapeControls(JSON.stringify(value, null, 2)));
}

/** A diagnostic, on stderr. It is made safe here. */
export function warn(message: string): void {
  if (paging) paging.warnings.push(message);
  else process.stderr.write(`${safeText(message)}\n`);
}

/** The exit codes besides 0. */
export const EXIT = { nothingFound: 1, failed: 2, incomplete: 3 } as const;
