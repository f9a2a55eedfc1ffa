// Everything that a person or an agent can ask for, at the usual size and at ten times it.
import { UserError } from '../../pipeline/errors.js';
import type { Stores } from '../stores.js';
import { markdownRow, type Summary } from '../summary.js';
import { hooks, reading, writing } from './commands.js';
import type { Group } from './group.js';
import { loads } from './loads.js';
import { mcp } from './mcp.js';
import { routes } from './routes.js';

/** The loads come first, since a later row adds to the logs. */
export const GROUPS: readonly Group[] = [loads, writing, reading, routes, hooks, mcp];

const FACTOR = 10;
const QUICK_SECONDS = 1;
/** A few milliseconds become ten times as many by chance. */
const NOISE_SECONDS = 0.05;

export interface Timed {
  readonly row: string;
  readonly usual: number;
  readonly large: number;
  readonly isQuick: boolean;
}

export function faultsOf({ usual, large, isQuick }: Timed): string[] {
  if (Number.isNaN(usual + large)) return ['FAILED'];
  return [
    ...(large > FACTOR * usual + NOISE_SECONDS ? ['GROWS FASTER THAN ITS INPUT'] : []),
    ...(isQuick && large > QUICK_SECONDS ? ['OVER A SECOND'] : []),
  ];
}

const growthOf = ({ usual, large }: Timed): number => large / usual;

/** Prints each row, and gives each whole group's summary. `picks` are parts of the names of rows or groups. */
export async function tableMode(stores: Stores, picks: readonly string[]): Promise<Summary[]> {
  const isPicked = (name: string): boolean => picks.some((pick) => name.toLowerCase().includes(pick.toLowerCase()));
  const chosen = GROUPS.map((group) => ({
    group,
    rows: group.rows.filter((row) => picks.length === 0 || isPicked(group.name) || isPicked(row)),
  })).filter(({ rows }) => rows.length > 0);
  if (chosen.length === 0) throw new UserError(`No row or group has "${picks.join('" or "')}" in its name.`);

  console.log(markdownRow(['Group', 'Row', 'Usual size, s', 'Ten times, s', 'Growth']));
  console.log(markdownRow(['---', '---', '--:', '--:', '--:']));
  const summaries: Summary[] = [];
  for (const { group, rows } of chosen) {
    const [usual, large] = [await group.time(stores.history(1), rows), await group.time(stores.history(FACTOR), rows)];
    const timed = rows.map((row, n) => ({
      row,
      usual: Number(usual[n]),
      large: Number(large[n]),
      isQuick: group.isQuick(row),
    }));
    for (const one of timed) {
      const growth = [growthOf(one).toFixed(1), ...faultsOf(one)].join(' ');
      console.log(markdownRow([group.name, `\`${one.row}\``, one.usual.toFixed(3), one.large.toFixed(3), growth]));
    }
    summaries.push({ ...summaryOf(group, timed), staysOffPage: rows.length < group.rows.length });
  }
  console.log();
  return summaries;
}

/** Where some rows have the limit of a second, the slowest of those. */
function summaryOf({ name }: Group, timed: readonly Timed[]): Summary {
  const most = (some: readonly Timed[], measure: (one: Timed) => number): Timed =>
    some.reduce((best, one) => (measure(one) > measure(best) ? one : best));
  const quick = timed.filter(({ isQuick }) => isQuick);
  const slowest = most(quick.length > 0 ? quick : timed, ({ large }) => large);
  const steepest = most(timed, growthOf);
  return {
    cells: [
      name,
      `\`${slowest.row}\` ${slowest.usual.toFixed(2)}, ${slowest.large.toFixed(2)}`,
      `\`${steepest.row}\` ${growthOf(steepest).toFixed(1)}`,
    ],
    isOver: timed.some((one) => faultsOf(one).length > 0),
  };
}
