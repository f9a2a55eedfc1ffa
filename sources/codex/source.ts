import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '../../pipeline/paths/real-path.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { listFolder } from '../io/files.js';
import type { Environment, Source } from '../source.js';
import { cacheFolder, configFolder } from '../system-folders.js';
import { discoverRollouts, homeOfRollout } from './discover.js';
import { codexHome } from './home.js';
import { hookWiring } from './hook-wiring.js';
import { running } from './running.js';

/** Codex's home, and the homes that IDEs give it. A unit is one rollout: the log of a thread. */
export const codex: Source = {
  name: 'codex',
  label: 'Codex',
  readerVersion: 2,
  rootIs: "Codex's home",
  rootHolds: 'A Codex home has the folder sessions, with rollout-*.jsonl files in a folder for each day.',
  defaultRoots: (env) => [codexHome(env), ...ideHomes(env)],
  variables: ['CODEX_HOME', 'XDG_CACHE_HOME', 'LOCALAPPDATA', 'XDG_CONFIG_HOME', 'APPDATA'],
  agentIds: ['acp.registry.codex-acp', 'codex'],
  records: { usage: true, cost: false, times: true },
  discover: async (roots) => discoverRollouts(roots),
  resume({ nativeId, units }, env) {
    // The id must not read as a flag.
    const words = ['codex', 'resume', ...(nativeId.startsWith('-') ? ['--'] : []), nativeId];
    const homes = units.flatMap((unit) => homeOfRollout(unit) ?? []);
    const [home] = homes;
    // The paths of units have their links resolved, and people link the home or only its `sessions`.
    const usual = [realPath(codexHome(env)), dirname(realPath(join(codexHome(env), 'sessions')))];
    const isAtHome = home === undefined || homes.some((other) => usual.includes(other));
    return isAtHome ? { words } : { words, variables: { CODEX_HOME: home } };
  },
  hooks: hookWiring,
  running,
  mcp: {
    paths: (env) => [join(codexHome(env), 'config.toml')],
    format: 'toml',
    keys: ['mcp_servers'],
    entry: (command, args) => ({ command, args }),
  },
};

/** AI Assistant can give Codex a home in the cache folder of each IDE, and Air gives it one among its settings. */
function ideHomes(env: Environment): string[] {
  const ides = listFolder(join(cacheFolder(env), 'JetBrains'), new ReadReport());
  const air = join(configFolder(env), 'JetBrains', 'Air', '.codex');
  return [...ides.map((ide) => join(ide.path, 'aia', 'codex')), air].filter(existsSync);
}
