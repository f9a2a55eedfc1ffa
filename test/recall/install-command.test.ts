import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BIN, newWorld } from '../support/world.js';

const IDE = 'home/.ai/mcp/mcp.json';

test('install wires this Node, this program, the named archive and the config file in use', () => {
  const world = newWorld();
  world.env.XDG_CONFIG_HOME = world.path('xdg');
  world.write('xdg/deja-etl/config.jsonc', '{}');
  const config = process.platform === 'linux' ? [] : ['--config', 'xdg/deja-etl/config.jsonc'];
  const install = ['install', 'jetbrains', '--db', 'my work.duckdb', ...config];
  const archive = world.path('my work.duckdb');
  expect(world.cli(install)).toEqual({
    status: 0,
    stdout: `Created ${world.path(IDE)} (server)\nRestart the IDE to recall from ${archive}\n`,
    stderr: expect.stringContaining(`no archive at ${archive} yet`),
  });
  expect(JSON.parse(world.read(IDE)).mcpServers.deja).toEqual({
    command: process.execPath,
    args: [BIN, 'mcp', '--db', archive, '--config', world.path('xdg/deja-etl/config.jsonc')],
  });
  world.write(archive, '');
  expect(world.cli(install)).toEqual({ status: 0, stdout: `Already wired to ${archive}\n`, stderr: '' });
});

test('a dry run shows the edits, safe for a terminal, and writes nothing', () => {
  const world = newWorld();
  world.env.JUNIE_HOME = world.path('elsewhere');
  world.write('elsewhere/AGENTS.md', 'Mine \u001b[2J\n');
  const { status, stdout } = world.cli(['install', 'junie-auto', '--dry-run']);
  expect(status).toBe(0);
  expect(stdout).toContain(`Would create ${world.path('elsewhere/config.json')} (hooks)`);
  expect(stdout).toContain(' Mine ␛[2J\n+\n+<!-- deja-etl:start -->\n');
  expect(world.read('elsewhere/AGENTS.md')).toBe('Mine \u001b[2J\n');
  expect(['elsewhere/config.json', 'home/.agents'].filter((name) => existsSync(world.path(name)))).toEqual([]);
});

test("another program's server exits 2 until forced, and uninstall needs no sound config file", () => {
  const world = newWorld();
  world.write(IDE, '{"mcpServers": {"deja": {"command": "deja"}}}');
  expect(world.cli(['install', 'jetbrains'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(world.cli(['install', 'jetbrains', '--force']).status).toBe(0);
  world.write(world.config, '{');
  expect(JSON.parse(world.cli(['uninstall', 'jetbrains', '--json']).stdout)).toEqual({
    target: 'jetbrains',
    dry_run: false,
    files: [{ path: world.path(IDE), piece: 'server', action: 'update' }],
  });
  expect(world.read(IDE)).toBe('{"mcpServers": {}}');
});
