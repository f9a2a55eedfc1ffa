import { hash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { realPath } from '../../pipeline/paths/real-path.js';
import type { HookApproval, PlacedHook } from '../hooks.js';
import { fieldsOf, isFields } from '../io/fields.js';
import { codexHome } from './home.js';

const DEFAULT_TIMEOUT = 600;

/** Codex keeps a hash of each hook that the person approved, under the hook's file and position. */
export const approval: HookApproval = {
  path: (env) => join(codexHome(env), 'config.toml'),
  advice: 'Start codex in a terminal, and trust the hooks when it asks.',
  stateOf(hook, settings, env) {
    const answers = fieldsOf(fieldsOf(fieldsOf(settings).hooks).state);
    const position = `${snakeCase(hook.event)}:${hook.group}:${hook.index}`;
    const home = resolve(codexHome(env));
    const found = [home, realPath(home)].map((folder) =>
      fieldsOf(answers[`${join(folder, 'hooks.json')}:${position}`]),
    );
    // A hook that the person turned off is no fault.
    if (found.some(({ trusted_hash, enabled }) => trusted_hash === hashOf(hook) || enabled === false))
      return 'answered';
    return found.some(({ trusted_hash }) => trusted_hash) ? 'lapsed' : 'new';
  },
};

const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** Of the hook as a group by itself, with its defaults filled in and its keys in order. */
function hashOf({ event, matcher, handler }: PlacedHook): string {
  const hooks = [{ async: false, timeout: DEFAULT_TIMEOUT, ...handler }];
  const sorted = (_: string, value: unknown): unknown =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return `sha256:${hash('sha256', JSON.stringify({ event_name: snakeCase(event), matcher, hooks }, sorted))}`;
}
