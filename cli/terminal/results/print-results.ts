import type { Command } from 'commander';
import type { Archive } from '../../../library/archive/archive.js';
import { EXIT, print, printJson, style, warn } from '../output.js';
import { type ResultPlace, readFirstHint, type ShortIds } from './place.js';

interface Results<Row> {
  readonly rows: readonly Row[];
  /** With `--json`, what to print. */
  readonly json: object;
  /** What to say when there are no rows. */
  readonly nothing: string;
  lines(row: Row, ids: ShortIds): string[];
}

/** Prints results that each point into a session, and in a terminal, how to read on from the first. */
export async function printResults<Row extends ResultPlace>(
  command: Command,
  archive: Archive,
  { rows, json, nothing, lines }: Results<Row>,
): Promise<void> {
  const [first] = rows;
  if (!first) process.exitCode = EXIT.nothingFound;
  if (command.opts().json) return printJson(json);
  if (!first) return warn(nothing);
  const ids = await archive.shortIds(rows);
  await print(rows.map((row) => lines(row, ids).join('\n')).join('\n\n'));
  if (process.stdout.isTTY) await print(['', style.dim(readFirstHint(command, first, ids))]);
}
