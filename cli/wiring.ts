import { Argument, type Command } from 'commander';
import { safeText } from '../pipeline/safe-text.js';
import { unifiedDiff } from '../pipeline/unified-diff.js';
import { applyPlan } from '../recall/install/apply.js';
import type { Change } from '../recall/install/plan.js';
import { TARGETS, type Target } from '../recall/install/targets.js';
import { jsonOption } from './options.js';
import { print, printJson, style } from './terminal/output.js';

export interface WiringFlags {
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

const DONE = { create: 'Created', update: 'Updated', delete: 'Deleted' } as const;

/** What `install` and `uninstall` both take. */
export function addWiringOptions(command: Command): Command {
  return command
    .addArgument(new Argument('<target>', 'the agent').choices(TARGETS))
    .option('--dry-run', 'print each edit as a diff, and write nothing')
    .addOption(jsonOption());
}

/** Applies a plan, unless this is a dry run, and reports it. The closing lines depend on whether it held any edit. */
export async function carryOut(
  target: Target,
  plan: readonly Change[],
  { dryRun = false, json }: WiringFlags,
  closing: { readonly changed: string; readonly unchanged: string },
): Promise<void> {
  if (!dryRun) applyPlan(plan);
  if (json) {
    const files = plan.map(({ path, piece, action }) => ({ path, piece: piece.name, action }));
    return printJson({ target, dry_run: dryRun, files });
  }
  const edits = plan.flatMap(({ action, path, piece, before, after }) => {
    if (action === 'none') return [];
    const file = `${safeText(path)} (${piece.name})`;
    if (!dryRun) return `${DONE[action]} ${file}`;
    return [style.bold(`Would ${action} ${file}`), safeText(unifiedDiff(before.text, after).diff)];
  });
  const outcome = dryRun ? 'Nothing was written.' : closing.changed;
  await print([...edits, safeText(edits.length > 0 ? outcome : closing.unchanged)]);
}
