import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Environment, flagWords, type Source } from '../source.js';
import { configFolder } from '../system-folders.js';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf'];
const EXTENSION_FOLDER = join('User', 'globalStorage', 'saoudrizwan.claude-dev');
const MCP_SETTINGS = join('settings', 'cline_mcp_settings.json');

/** Cline's data folder, and its extension's folder in each editor. A unit is the folder of a session or of an older task. */
export const cline: Source = {
  name: 'cline',
  label: 'Cline',
  readerVersion: 2,
  rootIs: "Cline's data folder",
  rootHolds: 'A Cline root has the folder sessions or tasks, with a folder for each session in it.',
  unitIs: 'session folder',
  defaultRoots(env) {
    const others = [env.variables.CLINE_SESSION_DATA_DIR ?? '', ...extensionFolders(env)];
    return [dataFolder(env), ...others.filter(existsSync)];
  },
  variables: ['CLINE_DATA_DIR', 'CLINE_DIR', 'CLINE_SESSION_DATA_DIR', 'XDG_CONFIG_HOME', 'APPDATA'],
  agentIds: ['acp.registry.cline'],
  records: { usage: true, cost: true, times: true },
  // The reader brings a streaming JSON parser.
  discover: async (roots) => (roots.length === 0 ? [] : (await import('./discover.js')).discoverRoots(roots)),
  resume({ nativeId, units }) {
    // A task reopens only from the history in Cline's own window.
    if (units.length > 0 && units.every((unit) => basename(dirname(unit)) === 'tasks')) return undefined;
    return { words: ['cline', ...flagWords('--id', nativeId)] };
  },
  mcp: {
    paths: (env) => [
      env.variables.CLINE_MCP_SETTINGS_PATH || join(dataFolder(env), MCP_SETTINGS),
      // The 3.x extension has a file of its own in each editor.
      ...extensionFolders(env)
        .map((folder) => join(folder, MCP_SETTINGS))
        .filter(existsSync),
    ],
    format: 'json',
    keys: ['mcpServers'],
    nestedIn: 'transport',
    entry: (command, args) => ({ command, args }),
  },
};

function extensionFolders(env: Environment): string[] {
  const editors = [...EDITORS.map((name) => join(configFolder(env), name)), join(env.home, '.vscode-server', 'data')];
  return editors.map((data) => join(data, EXTENSION_FOLDER));
}

function dataFolder({ home, variables }: Environment): string {
  return variables.CLINE_DATA_DIR || join(variables.CLINE_DIR || join(home, '.cline'), 'data');
}
