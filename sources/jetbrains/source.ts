import { join } from 'node:path';
import type { Source } from '../source.js';
import { configRoots } from './ide-folders.js';
import type { SourceOfAgent } from './task-log.js';

/** The IDEs' config root. A unit is a workspace file, or a task log with its session pointer. */
export function jetbrainsSource(sourceOfAgent: SourceOfAgent): Source {
  return {
    name: 'jetbrains',
    label: 'AI Assistant',
    readerVersion: 3,
    rootIs: 'the config root of the IDEs',
    defaultRoots: configRoots,
    variables: ['XDG_CONFIG_HOME', 'APPDATA'],
    agentIds: [],
    records: { usage: false, cost: false, times: false },
    // Every JetBrains IDE reads this one file.
    mcp: {
      paths: ({ home }) => [join(home, '.ai', 'mcp', 'mcp.json')],
      format: 'json',
      keys: ['mcpServers'],
      entry: (command, args) => ({ command, args }),
    },
    // The reader brings an XML parser.
    discover: async (roots) =>
      roots.length === 0 ? [] : (await import('./discover.js')).discoverRoots(roots, sourceOfAgent),
  };
}
