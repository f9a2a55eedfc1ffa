import { UserError } from '../../pipeline/errors.js';
import type { HookApproval, PlacedHook } from '../../sources/hooks.js';
import type { Environment } from '../../sources/source.js';
import type { Flaw } from './piece.js';
import { readSettingsFile } from './settings-file.js';
import * as toml from './text/toml.js';

/** Says so if the agent skips some of these hooks. Approving them is left to the person. */
export function unapproved(approval: HookApproval, hooks: readonly PlacedHook[], env: Environment): Flaw[] {
  const settings = settingsAt(approval.path(env));
  const states = hooks.map((hook) => approval.stateOf(hook, settings, env));
  const skipped = states.filter((state) => state !== 'answered').length;
  if (skipped === 0) return [];
  const why = states.includes('lapsed') ? 'that changed after they were approved' : 'that are not approved yet';
  const problem = `has hooks ${why} (${skipped} of our ${hooks.length}), and so are skipped.`;
  return [{ code: 'unapproved', problem, remedy: approval.advice }];
}

/** A file that cannot be read approves nothing. The server's entry is in it too, so the cause is told there. */
function settingsAt(path: string): unknown {
  try {
    return toml.valueAt(readSettingsFile(path).text, []);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
