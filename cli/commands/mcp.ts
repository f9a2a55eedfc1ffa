import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Command } from 'commander';
import type { SettingsOptions } from '../../library/settings/settings.js';
import { createServer } from '../../recall/mcp/server.js';
import { addExamples } from '../options.js';
import { warn } from '../terminal/output.js';

export function define(command: Command): void {
  command.action(async () => {
    if (process.stdin.isTTY)
      warn('Waiting for an MCP client on stdin. `deja-etl install` sets one up. Ctrl-C ends this.');
    await createServer(command.optsWithGlobals<SettingsOptions>()).connect(new StdioServerTransport());
  });
  addExamples(command, 'mcp', 'mcp --db ~/backup/history.duckdb');
}
