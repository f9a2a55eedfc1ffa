import { Argument, type Command } from 'commander';
import { safeText } from '../pipeline/text/safe-text.js';
import { unifiedDiff } from '../pipeline/text/unified-diff.js';
import { applyPlan } from '../recall/install/apply.js';
import type { Change } from '../recall/install/plan.js';
import { SCHEDULE, type SchedulePlan } from '../recall/install/schedule/schedule.js';
import { TARGETS } from '../recall/install/targets.js';
import { jsonOption } from './options.js';
import { print, printJson, style } from './terminal/output.js';

export interface WiringFlags {
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

/** The last lines of a report, by whether there was anything to do. */
interface Closing {
  readonly changed: string;
  readonly unchanged: string;
}

const DONE = { create: 'Created', update: 'Updated', delete: 'Deleted' } as const;
const NOT_DONE = 'Nothing was written.';

export const MEANING = 'meaning';

/** It brings a client for the network, which no other target needs. */
export const loadMeaning = () => import('./meaning.js');

/** What `install` and `uninstall` both take. */
export function addWiringOptions(command: Command): Command {
  const targets = [...TARGETS.map(({ name }) => name), SCHEDULE, MEANING];
  return command
    .addArgument(new Argument('<target>', 'an agent, the nightly run, or search by meaning').choices(targets))
    .option('--dry-run', 'print each edit as a diff, and write nothing')
    .addOption(jsonOption());
}

/** Applies a plan for an agent, unless this is a dry run, and reports it. */
export async function carryOut(
  target: string,
  plan: readonly Change[],
  { dryRun = false, json }: WiringFlags,
  closing: Closing,
): Promise<void> {
  if (!dryRun) applyPlan(plan);
  if (json) return printJson(summary(target, plan, dryRun));
  const edits = editLines(plan, dryRun);
  const outcome = dryRun ? NOT_DONE : closing.changed;
  await print([...edits, safeText(edits.length > 0 ? outcome : closing.unchanged)]);
}

/** The same for the nightly job. A dry run asks no scheduler, so it may have a fallback to show too. */
export async function carryOutSchedule(
  [plan, ...fallbacks]: readonly SchedulePlan[],
  flags: WiringFlags,
  closing: Closing,
): Promise<void> {
  if (!plan) return carryOut(SCHEDULE, [], flags, closing);
  const { dryRun = false, json } = flags;
  const changed = !dryRun && plan.apply();
  if (json) {
    return printJson({ ...summary(SCHEDULE, plan.changes, dryRun), scheduler: plan.scheduler.name, steps: plan.steps });
  }
  if (!dryRun)
    return print([...editLines(plan.changes, false), safeText(changed ? closing.changed : closing.unchanged)]);
  const preview = ({ changes, steps }: SchedulePlan): string[] => [
    ...editLines(changes, true),
    ...steps.map((step) => `${style.bold('Would')} ${safeText(step)}`),
  ];
  const otherwise = fallbacks.flatMap((fallback) => [
    `\nIf ${plan.scheduler.name} is not running for your account, ${fallback.scheduler.name} takes the job instead:\n`,
    ...preview(fallback),
  ]);
  await print([...preview(plan), ...otherwise, NOT_DONE]);
}

function summary(target: string, plan: readonly Change[], dryRun: boolean): object {
  const files = plan.map(({ path, piece, action }) => ({ path, piece: piece.name, action }));
  return { target, dry_run: dryRun, files };
}

function editLines(plan: readonly Change[], dryRun: boolean): string[] {
  return plan.flatMap(({ action, path, piece, before, after }) => {
    if (action === 'none') return [];
    const file = `${safeText(path)} (${piece.name})`;
    if (!dryRun) return `${DONE[action]} ${file}`;
    const { diff } = unifiedDiff(piece.shown(before.text), piece.shown(after));
    return [style.bold(`Would ${action} ${file}`), safeText(diff)];
  });
}
