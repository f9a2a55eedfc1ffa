import type { Command } from 'commander';
import type { Archive } from '../../../library/archive/archive.js';
import { EXIT, print, printJson, style, warn } from '../output.js';
import { type ResultPlace, readFirstHint, type ShortIds } from './place.js';

interface Printed {
  /** With `--json`, what to print. */
  readonly json: object;
  /** What to say when nothing was found. */
  readonly nothing: string;
}

interface Answer extends Printed {
  readonly places: readonly Omit<ResultPlace, 'occurred_at'>[];
  text(ids: ShortIds): string | string[];
}

interface Results<Row> extends Printed {
  readonly rows: readonly Row[];
  lines(row: Row, ids: ShortIds): string[];
}

/** Prints an answer that points into sessions, and in a terminal, how to read on from its first place. */
export async function printAnswer(
  command: Command,
  archive: Archive,
  { places, json, nothing, text }: Answer,
): Promise<void> {
  const [first] = places;
  if (!first) process.exitCode = EXIT.nothingFound;
  if (command.opts().json) return printJson(json);
  if (!first) return warn(nothing);
  const ids = await archive.shortIds(places);
  await print(text(ids));
  if (process.stdout.isTTY) await print(['', style.dim(readFirstHint(command, first, ids))]);
}

/** The same for a list of results, each of which is a place. */
export function printResults<Row extends ResultPlace>(
  command: Command,
  archive: Archive,
  { rows, json, nothing, lines }: Results<Row>,
): Promise<void> {
  const text = (ids: ShortIds): string => rows.map((row) => lines(row, ids).join('\n')).join('\n\n');
  return printAnswer(command, archive, { places: rows, json, nothing, text });
}
