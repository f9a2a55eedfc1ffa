import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { rootNames } from '../../../library/settings/root-names.js';
import { UserError } from '../../../pipeline/errors.js';
import { SOURCE_NAMES, SOURCES } from '../../../sources/registry.js';
import type { Environment } from '../../../sources/source.js';
import { argumentsFor } from '../command-line.js';
import type { Launch } from '../piece.js';

/** What the scheduler starts every night. */
export interface Job {
  readonly launch: Launch;
  /** More flags of `run`. `install schedule` takes them under the same names. */
  readonly flags: readonly string[];
  /** A scheduler has none of the shell's variables, so the job brings those that matter. */
  readonly variables: Readonly<Record<string, string>>;
}

/** Local time. It is off the hour, when most other jobs start. */
export const HOUR = 3;
export const MINUTE = 17;
export const TIME = `0${HOUR}:${MINUTE}`;

export const DESCRIPTION = 'Archive the history of coding agents';

/** The variables with which agents move their stores. */
export const AGENT_VARIABLES: readonly string[] = [...new Set(SOURCES.flatMap(({ variables }) => variables))];

const OWN_VARIABLES = [
  ...SOURCE_NAMES.map((source) => rootNames(source).variable),
  'DEJA_ETL_MODELS',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_CACHE_HOME',
];

export function jobOf(launch: Launch, flags: readonly string[], env: Environment): Job {
  // A scheduler gives a job the account's home folder.
  const home = env.home === env.accountHome ? [] : [env.platform === 'win32' ? 'USERPROFILE' : 'HOME'];
  const job = { launch, flags, variables: valuesOf([...home, ...AGENT_VARIABLES, ...OWN_VARIABLES], env) };
  const unsafe = [...jobWords(job), ...Object.values(job.variables)].find((text) => /\p{Cc}/u.test(text));
  if (unsafe !== undefined) {
    const path = JSON.stringify(unsafe);
    throw new UserError(`A scheduler cannot take ${path}, which has a control character. Use another path.`);
  }
  return job;
}

/** The variables among these that are set. */
export function valuesOf(names: readonly string[], env: Environment): Record<string, string> {
  return Object.fromEntries(
    names.toSorted().flatMap((name) => {
      const value = env.variables[name];
      // The job starts in another folder. A relative path that leads nowhere from this one counts from elsewhere.
      return value ? [[name, existsSync(value) ? resolve(value) : value]] : [];
    }),
  );
}

export function jobWords({ launch, flags }: Job): string[] {
  return [launch.node, ...argumentsFor(launch, ['run', '--quiet', ...flags])];
}
