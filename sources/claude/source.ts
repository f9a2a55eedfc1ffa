import { basename, join } from 'node:path';
import { type Environment, flagWords, type Source } from '../source.js';
import { discoverRoot } from './discover.js';
import { HISTORY } from './history.js';
import { hookWiring } from './hook-wiring.js';
import { running } from './running.js';

const movedHome = (env: Environment): string | undefined => env.variables.CLAUDE_CONFIG_DIR || undefined;

export const claude: Source = {
  name: 'claude',
  label: 'Claude Code',
  readerVersion: 2,
  rootIs: "Claude Code's home",
  rootHolds: 'A Claude Code root has a folder "projects", with a folder of .jsonl logs for each project.',
  unitIs: 'log',
  defaultRoots(env) {
    const moved = movedHome(env);
    return moved ? [moved] : [join(env.home, '.claude'), join(env.home, '.config', 'claude')];
  },
  variables: ['CLAUDE_CONFIG_DIR'],
  agentIds: ['acp.registry.claude-acp'],
  records: { usage: true, cost: false, times: true },
  notes: () => [
    'Claude Code deletes its logs after 30 days, unless cleanupPeriodDays in its settings.json says otherwise. ' +
      'The archive keeps them, so run more often than that.',
  ],
  resume({ nativeId, units }) {
    const neverLogged = units.length > 0 && units.every((path) => basename(path) === HISTORY);
    return neverLogged ? undefined : { words: ['claude', ...flagWords('--resume', nativeId)] };
  },
  hooks: hookWiring,
  running,
  mcp: {
    paths: (env) => [join(movedHome(env) ?? env.home, '.claude.json')],
    format: 'json',
    keys: ['mcpServers'],
    // Otherwise the model sees only the tool's name, until it thinks of searching for it.
    wantedKeys: ['alwaysLoad'],
    entry: (command, args) => ({ type: 'stdio', command, args, env: {}, alwaysLoad: true }),
  },
  discover: async (roots) => roots.flatMap(discoverRoot),
};
