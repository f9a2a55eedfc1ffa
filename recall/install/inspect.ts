import { existsSync } from 'node:fs';
import { UserError } from '../../pipeline/errors.js';
import { shellLine } from './command-line.js';
import { currentHomes, type Homes } from './homes.js';
import type { Launch, Piece } from './piece.js';
import { readSettingsFile } from './settings-file.js';
import { type Place, placesOf, type Target } from './targets.js';

export interface WiringFault {
  readonly code:
    | 'node-missing'
    | 'bin-missing'
    | 'archive-missing'
    | 'config-missing'
    | 'server-missing'
    | 'unreadable';
  /** Whole sentences, ready to print. */
  readonly problem: string;
  readonly remedy: string;
}

export interface Wiring {
  readonly target: Target;
  readonly piece: Piece['name'];
  readonly path: string;
  /** The archive that a server or the hooks read; null for the pieces that are only text. */
  readonly archive: string | null;
  readonly faults: readonly WiringFault[];
}

/**
 * Each piece of our wiring that exists, and what is wrong with it. A file that cannot be read is listed too,
 * but only where another piece shows that the agent was wired or the file itself names us. Writes nothing.
 */
export function inspectWiring(homes: Homes = currentHomes()): Wiring[] {
  return (['junie-auto', 'jetbrains'] as const).flatMap((widest) => {
    const readings = placesOf(widest, homes).map(read);
    const has = (name: Piece['name']): boolean =>
      readings.some(({ piece, launches }) => piece.name === name && launches);
    const target: Target = widest === 'junie-auto' && !has('hooks') ? 'junie' : widest;
    const wired = readings.some(({ launches }) => launches);

    return readings.flatMap(({ piece, path, launches, obstacle, namesUs }): Wiring[] => {
      const found = { target, piece: piece.name, path, archive: launches?.[0]?.archive ?? null };
      if (obstacle && (wired || namesUs)) {
        const remedy = `Once it is mended, run: deja-etl install ${target}`;
        return [{ ...found, faults: [{ code: 'unreadable', problem: `${path} ${obstacle}`, remedy }] }];
      }
      if (launches) {
        const faults = launches.flatMap((launch) => faultsOf(launch, target));
        return [{ ...found, faults: [...new Map(faults.map((fault) => [fault.problem, fault])).values()] }];
      }
      // The skill is shared by every Junie home, so it alone does not show that this one was wired.
      if (piece.name !== 'server' || !(has('rules') || has('command'))) return [];
      const problem = `Junie is told to use the deja tool, but ${path} does not start our server.`;
      return [{ ...found, faults: [{ code: 'server-missing', problem, remedy: `Run: deja-etl install ${target}` }] }];
    });
  });
}

interface Reading extends Place {
  readonly launches: Partial<Launch>[] | null;
  readonly obstacle?: string;
  readonly namesUs?: boolean;
}

function read(place: Place): Reading {
  let text = '';
  try {
    text = readSettingsFile(place.path).text;
    return { ...place, launches: place.piece.find(text) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...place, launches: null, obstacle: error.message, namesUs: text.includes('deja') };
  }
}

function faultsOf({ node, bin, archive, config }: Partial<Launch>, target: Target): WiringFault[] {
  const gone = (path: string | undefined): boolean => path !== undefined && !existsSync(path);
  // The remedy repeats the wired paths, or following it would switch the agent to the default archive.
  const flags = [...(archive ? ['--db', archive] : []), ...(config && !gone(config) ? ['--config', config] : [])];
  const install = shellLine(['deja-etl', 'install', target, ...flags]);
  const faults: WiringFault[] = [];
  const check = (code: WiringFault['code'], what: string, path: string | undefined, remedy: string): void => {
    if (gone(path)) faults.push({ code, problem: `${what} is not at ${path}.`, remedy });
  };
  check('node-missing', 'Node', node, `Run: ${install}`);
  check('bin-missing', 'deja-etl', bin, `Run: ${install}`);
  check('config-missing', 'The config file', config, `Put it back, or run: ${install}`);
  const load = shellLine(['deja-etl', 'run', ...flags]);
  check(
    'archive-missing',
    'The archive',
    archive,
    `If it moved, install ${target} again with --db. Otherwise run: ${load}`,
  );
  return faults;
}
