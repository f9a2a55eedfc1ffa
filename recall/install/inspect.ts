import { existsSync } from 'node:fs';
import type { Environment } from '../../sources/source.js';
import { shellLine } from './command-line.js';
import { lastingPrograms } from './lasting-paths.js';
import { lostPrograms } from './launcher.js';
import type { Flaw, Launch, Piece } from './piece.js';
import { type PieceReading, readPlacement } from './settings-file.js';
import { placesOf, TARGETS, type Target } from './targets.js';

export interface WiringFault {
  readonly code: `${keyof Launch | 'server' | 'job' | 'variable'}-missing` | 'unreadable' | Flaw['code'];
  /** Whole sentences, ready to print. */
  readonly problem: string;
  readonly remedy: string;
}

export interface Wiring {
  readonly target: string;
  readonly piece: Piece['name'];
  readonly path: string;
  /** The archive that a server, the hooks or the nightly job use; null for the pieces that are only text. */
  readonly archive: string | null;
  readonly faults: readonly WiringFault[];
}

/**
 * Each piece of ours that an agent has, and what is wrong with it. A file that cannot be read is listed too,
 * but only where another piece shows that the agent was wired or the file itself names us. Writes nothing.
 */
export function inspectWiring(env: Environment): Wiring[] {
  return TARGETS.filter((target) => !target.extends).flatMap((target) => inspectTarget(target, env));
}

function inspectTarget(base: Target, env: Environment): Wiring[] {
  const readings = placesOf(base, env).map(readPlacement);
  const has = (name: Piece['name']): boolean => readings.some(({ piece, launches }) => piece.name === name && launches);
  const target = TARGETS.find((other) => other.extends === base.name && has('hooks'))?.name ?? base.name;
  const isWired = readings.some(({ launches }) => launches);
  const install = installLine(target, readings.flatMap(({ launches }) => launches ?? [])[0] ?? {});

  /** Undefined for a file that is not worth listing. */
  function faultsOf({ piece, path, text, launches, flaws, obstacle }: PieceReading): WiringFault[] | undefined {
    if (obstacle && (isWired || text.includes('deja'))) {
      return [{ code: 'unreadable', problem: obstacle, remedy: `Once it is mended, run: ${install}` }];
    }
    if (launches) {
      const missing = launches.flatMap((launch) => pathFaults(target, launch, env));
      return [...eachOnce(missing), ...flaws.map((flaw) => ({ ...flaw, remedy: flaw.remedy ?? `Run: ${install}` }))];
    }
    // The skill is shared by every home of an agent, so it alone does not show that this one was wired.
    if (piece.name !== 'server' || !(has('rules') || has('command'))) return undefined;
    const problem = `${base.label} is told to use the deja tool, but ${path} does not start our server.`;
    return [{ code: 'server-missing', problem, remedy: `Run: ${install}` }];
  }

  return readings.flatMap((reading) => {
    const { piece, path, launches } = reading;
    const faults = faultsOf(reading);
    return faults ? { target, piece: piece.name, path, archive: launches?.[0]?.archive ?? null, faults } : [];
  });
}

/** One moved Node breaks the server and every hook alike, and is told once. */
export function eachOnce<Fault extends { readonly problem: string }>(faults: readonly Fault[]): Fault[] {
  return [...new Map(faults.map((fault) => [fault.problem, fault])).values()];
}

/** A fault for each path of a launch that leads nowhere, or soon will. `flags` are the others that `install` was given. */
export function pathFaults(
  target: string,
  launch: Partial<Launch>,
  env: Environment,
  flags: readonly string[] = [],
): WiringFault[] {
  const install = installLine(target, launch, flags);
  const load = shellLine(['deja-etl', 'run', ...pathFlags(launch)]);
  const checks: [key: keyof Launch, what: string, remedy: string][] = [
    ['node', 'Node', `Run: ${install}`],
    ['bin', 'deja-etl', `Run: ${install}`],
    ['config', 'The config file', `Put it back, or run: ${install}`],
    ['archive', 'The archive', `If it moved, install ${target} again with --db. Otherwise run: ${load}`],
  ];
  const { node, bin } = launch;
  const lost = lostPrograms(launch);
  const lasting = node && bin && lost.length === 0 ? lastingPrograms({ node, bin }, env) : undefined;
  return checks.flatMap(([key, what, remedy]): WiringFault[] => {
    const path = launch[key];
    if (path === undefined) return [];
    const isProgram = key === 'node' || key === 'bin';
    if (isProgram ? lost.includes(key) : !existsSync(path)) {
      return [{ code: `${key}-missing`, problem: `${what} is not at ${path}.`, remedy }];
    }
    if (!isProgram || !lasting || lasting[key] === path) return [];
    return [{ code: 'outdated', problem: `It names ${what} at ${path}, which an upgrade takes away.`, remedy }];
  });
}

/** The command that repairs a target. It repeats the wired paths, or it would switch to the default archive. */
export function installLine(target: string, launch: Partial<Launch>, flags: readonly string[] = []): string {
  return shellLine(['deja-etl', 'install', target, ...flags, ...pathFlags(launch)]);
}

function pathFlags({ archive, config }: Partial<Launch>): string[] {
  return [...(archive ? ['--db', archive] : []), ...(config && existsSync(config) ? ['--config', config] : [])];
}
