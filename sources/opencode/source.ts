import { dirname, join, resolve } from 'node:path';
import { fileState } from '../io/files.js';
import { type Environment, flagWords, type Source } from '../source.js';
import { discoverRoot } from './discover.js';
import { pluginText } from './plugin.js';
import { readOne } from './running.js';

/** opencode, or a fork of it that keeps its format. `name` is also that of its folders, files, command and variables. */
export function opencodeSource(name: string, label: string): Source {
  const databaseVariable = `${name.toUpperCase()}_DB`;
  // It follows these conventions of Linux on macOS and Windows too.
  const dataFolder = (env: Environment): string =>
    join(env.variables.XDG_DATA_HOME || join(env.home, '.local', 'share'), name);
  const configFolder = (env: Environment): string =>
    join(env.variables.XDG_CONFIG_HOME || join(env.home, '.config'), name);
  const namedDatabase = (env: Environment): string | undefined => {
    const named = env.variables[databaseVariable];
    return named ? resolve(dataFolder(env), named) : undefined;
  };
  const defaultRoots = (env: Environment): string[] => {
    const database = namedDatabase(env);
    return database === undefined ? [dataFolder(env)] : [dataFolder(env), dirname(database)];
  };
  return {
    name,
    label,
    readerVersion: 2,
    rootIs: `${label}'s data folder`,
    rootHolds: `A root of ${label} has the file "${name}.db", or from early versions a folder "storage".`,
    unitIs: 'store',
    defaultRoots,
    variables: ['XDG_DATA_HOME', databaseVariable],
    agentIds: [`acp.registry.${name}`],
    records: { usage: true, cost: true, times: true },
    resume: ({ nativeId }) => ({ words: [name, ...flagWords('--session', nativeId)] }),
    // No fork is known to load the plugin.
    ...(name === 'opencode' && {
      hooks: {
        shape: 'plugin',
        path: (env) => join(configFolder(env), 'plugins', 'deja-etl.js'),
        words: ['hook-event', name],
        text: pluginText,
      },
    }),
    running: {
      read({ session }, env) {
        const stores = [...new Set(defaultRoots(env))].flatMap((root) => discoverRoot(name, root, namedDatabase(env)));
        return { batches: readOne(stores, session), isWhole: true };
      },
    },
    mcp: {
      paths(env) {
        const plain = join(configFolder(env), `${name}.json`);
        return [fileState(`${plain}c`).exists ? `${plain}c` : plain];
      },
      otherPaths: (env) => [join(configFolder(env), `${name}.json`)],
      format: 'json',
      keys: ['mcp'],
      // Where 2.x itself writes a server. It reads both.
      otherKeys: [['mcp', 'servers']],
      entry: (command, args) => ({ type: 'local', command: [command, ...args] }),
    },
    discover: async (roots, env) => roots.flatMap((root) => discoverRoot(name, root, env && namedDatabase(env))),
  };
}

export const opencode = opencodeSource('opencode', 'opencode');
