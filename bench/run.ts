// Times the built command, prints Markdown, and exits 1 if a figure is over its limit.
import { parseArgs } from 'node:util';
import { messageOf, UserError } from '../pipeline/errors.js';
import type { Figure } from './figures.js';
import { meaningMode } from './meaning.js';
import { MODES, realMode, WAITING_MODES } from './modes.js';
import { rankingMode } from './ranking.js';
import { replayMode } from './replay/mode.js';
import { Stores } from './stores.js';
import { markdownRow, type Summary, summaryOfFigures, writeToPage } from './summary.js';
import { tableMode } from './table/mode.js';

const USUAL = [...Object.keys(MODES), 'replay', 'table', ...Object.keys(WAITING_MODES)];
const USAGE = `Usage: npm run bench -- [--seed N] [--write] [MODE...]
  The modes are ${USUAL.join(', ')}. With none, all run.
  These take the rest of the line: table [ROW...], real HOME, replay [ARCHIVE...], meaning MODELS [HOME],
  ranking QUERIES CORPUS...
  --write puts the figures into docs/performance.md.`;

type Mode = (stores: Stores, words: readonly string[]) => Promise<Summary[]>;

const summed =
  (name: string, mode: (stores: Stores, words: readonly string[]) => Figure[] | Promise<Figure[]>): Mode =>
  async (stores, words) => [summaryOfFigures(name, await mode(stores, words))];

const WITH_WORDS: Readonly<Record<string, Mode>> = {
  table: tableMode,
  real: summed('real', (_, words) => realMode(words)),
  replay: async (_, words) => [{ ...summaryOfFigures('replay', await replayMode(words)), staysOffPage: true }],
  meaning: summed('meaning', (_, words) => meaningMode(words)),
  // It has no limits.
  ranking: (_, words) => rankingMode(words).then(() => []),
};
const ALL = new Map([
  ...Object.entries({ ...MODES, ...WAITING_MODES }).map(([name, mode]) => [name, summed(name, mode)] as const),
  ...Object.entries(WITH_WORDS),
]);

function commandLine() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: { seed: { type: 'string', default: '1' }, write: { type: 'boolean' } },
    });
  } catch (error) {
    throw new UserError(`${messageOf(error)}\n${USAGE}`);
  }
}

async function main(): Promise<void> {
  const { values, positionals } = commandLine();
  const last = positionals.findIndex((word) => Object.hasOwn(WITH_WORDS, word));
  const named = last < 0 ? positionals : positionals.slice(0, last + 1);
  const words = positionals.slice(named.length);
  if (!/^\d+$/.test(values.seed) || !named.every((name) => ALL.has(name))) throw new UserError(USAGE);

  using stores = new Stores(Number(values.seed));
  const run = async (name: string): Promise<void> => {
    for (const { cells, isOver, staysOffPage } of (await ALL.get(name)?.(stores, words)) ?? []) {
      console.log(markdownRow(cells));
      if (isOver) process.exitCode = 1;
      if (values.write && !staysOffPage) writeToPage(cells);
    }
  };
  const asked = named.length > 0 ? named : USUAL;
  const waiting = asked.filter((name) => name in WAITING_MODES);
  for (const name of asked) if (!waiting.includes(name)) await run(name);
  await Promise.all(waiting.map(run));
}

await main().catch((error: unknown) => {
  console.error(error instanceof UserError ? error.message : error);
  process.exitCode = 2;
});
