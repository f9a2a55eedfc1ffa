import { join } from 'node:path';
import type { WiredAgent } from './source.js';

/** Air is no source: the agents that it runs keep the history. It passes these servers on to them. */
export const air: WiredAgent = {
  name: 'air',
  label: 'JetBrains Air',
  mcp: {
    paths: ({ home }) => [join(home, '.jetbrains', 'mcp', 'mcp.json')],
    format: 'json',
    keys: ['mcpServers'],
    entry: (command, args) => ({ command, args }),
  },
};
