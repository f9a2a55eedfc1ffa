import { chmodSync, existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BIN, newWorld } from '../../support/world.js';

const IDE = 'home/.ai/mcp/mcp.json';

test('install wires this Node, this program, the named archive and the config file in use', async () => {
  const world = newWorld();
  world.env.XDG_CONFIG_HOME = world.path('xdg');
  world.write('xdg/deja-etl/config.jsonc', '{}');
  const config = process.platform === 'linux' ? [] : ['--config', 'xdg/deja-etl/config.jsonc'];
  const install = ['install', 'jetbrains', '--db', 'my work.duckdb', ...config];
  const archive = world.path('my work.duckdb');
  expect(await world.call(install)).toEqual({
    status: 0,
    stdout: `Created ${world.path(IDE)} (server)\nRestart AI Assistant to recall from ${archive}\n`,
    stderr: expect.stringContaining(`no archive at ${archive} yet`),
  });
  expect(JSON.parse(world.read(IDE)).mcpServers.deja).toEqual({
    command: process.execPath,
    args: [BIN, 'mcp', '--db', archive, '--config', world.path('xdg/deja-etl/config.jsonc')],
  });
  world.write(archive, '');
  expect(await world.call(install)).toEqual({ status: 0, stdout: `Already wired to ${archive}\n`, stderr: '' });
});

test('a dry run shows the edits, safe for a terminal, and writes nothing', async () => {
  const world = newWorld();
  world.env.JUNIE_HOME = world.path('elsewhere');
  world.write('elsewhere/AGENTS.md', 'Mine \u001b[2J\n');
  const { status, stdout } = await world.call(['install', 'junie-auto', '--dry-run']);
  expect(status).toBe(0);
  expect(stdout).toContain(`Would create ${world.path('elsewhere/config.json')} (hooks)`);
  expect(stdout).toContain(' Mine ␛[2J\n+\n+<!-- deja-etl:start -->\n');
  expect(world.read('elsewhere/AGENTS.md')).toBe('Mine \u001b[2J\n');
  expect(['elsewhere/config.json', 'home/.agents'].filter((name) => existsSync(world.path(name)))).toEqual([]);
});

test("another program's server exits 2 until forced, and uninstall needs no sound config file", async () => {
  const world = newWorld();
  world.write(IDE, '{"mcpServers": {"deja": {"command": "deja"}}}');
  expect(await world.call(['install', 'jetbrains'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
  expect((await world.call(['install', 'jetbrains', '--force'])).status).toBe(0);
  world.write(world.config, '{');
  expect(JSON.parse((await world.call(['uninstall', 'jetbrains', '--json'])).stdout)).toEqual({
    target: 'jetbrains',
    dry_run: false,
    files: [{ path: world.path(IDE), piece: 'server', action: 'update' }],
  });
  expect(world.read(IDE)).toBe('{"mcpServers": {}}');
});

test("install objects to a comment in Junie's config.json, and leaves it there", async () => {
  const world = newWorld();
  world.write('home/.junie/config.json', '{\n  // mine\n}\n');
  const { status, stderr } = await world.call(['install', 'junie-auto']);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/config\.json has a comment .* at line 2/)]);
  expect(world.read('home/.junie/config.json')).toContain('// mine');
});

test.runIf(process.platform === 'linux')(
  'the nightly job is previewed, set up, checked by doctor and removed',
  async () => {
    const world = newWorld();
    // Only a stand-in is on the PATH: a real scheduler ignores HOME.
    world.env.PATH = world.path('bin');
    const preview = (await world.call(['install', 'schedule', '--dry-run', '--export', 'team'])).stdout;
    const command = `${process.execPath} ${BIN} run --quiet --export ${world.path('team')} --db ${world.db}`;
    for (const part of [`+ExecStart=${command}`, 'Would run systemctl --user enable', `${command} --config`])
      expect(preview).toContain(part);
    expect(existsSync(world.path('home/.config/systemd'))).toBe(false);

    world.write('bin/systemctl', '#!/bin/sh\ntest "$2" != is-enabled\n');
    chmodSync(world.path('bin/systemctl'), 0o755);
    expect((await world.call(['install', 'schedule', '--export', 'team'])).stdout).toContain(
      `systemd now loads ${world.db}`,
    );
    expect(JSON.parse((await world.call(['doctor', '--json'])).stdout).faults).toContainEqual({
      code: 'wiring-job-missing',
      problem: 'The nightly run is broken. systemd does not report the job as active.',
      remedy: `Run: deja-etl install schedule --export ${world.path('team')} --db ${world.db} --config ${world.config}`,
    });
    expect((await world.call(['doctor'])).stdout).toMatch(/Nightly run\n {2}Set up in .*deja-etl\.service\n/);
    const { files } = JSON.parse((await world.call(['uninstall', 'schedule', '--json'])).stdout);
    expect(files.map(({ action }) => action)).toEqual(['delete', 'delete', 'delete']);
  },
);
