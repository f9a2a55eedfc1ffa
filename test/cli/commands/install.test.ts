import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { worldThatSaid } from '../../support/shared-archive.js';
import { BIN, newWorld } from '../../support/world.js';

const IDE = 'home/.ai/mcp/mcp.json';

/** What is wired depends on where Node lies, which differs from one developer's machine to the next. */
function pretendNodeIsAt(path: string): void {
  const real = process.execPath;
  process.execPath = path;
  onTestFinished(() => {
    process.execPath = real;
  });
}

test('install wires this Node, this program, the named archive and the config file in use', async () => {
  const world = newWorld();
  pretendNodeIsAt(world.path('node'));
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
  const rules = 'Mine\n\n<!-- deja-etl:start -->\nEdited \u001b[2J\n<!-- deja-etl:end -->\n';
  world.write('elsewhere/AGENTS.md', rules);
  const { status, stdout } = await world.call(['install', 'junie-auto', '--dry-run']);
  expect(status).toBe(0);
  expect(stdout).toContain(`Would create ${world.path('elsewhere/config.json')} (hooks)`);
  expect(stdout).toContain(' <!-- deja-etl:start -->\n-Edited ␛[2J\n+## Earlier sessions\n');
  expect(stdout).not.toContain('Mine');
  expect(world.read('elsewhere/AGENTS.md')).toBe(rules);
  expect(['elsewhere/config.json', 'home/.agents'].filter((name) => existsSync(world.path(name)))).toEqual([]);
});

const THEIRS = 'zebra-crossing';
const OTHER = { command: THEIRS, env: { [THEIRS]: THEIRS } };
const OLD = { command: 'deja-etl', args: ['mcp'], env: { KEY: THEIRS } };
const HOOKS = { SessionEnd: [{ hooks: [{ command: THEIRS }, { command: 'deja-etl hook-session-end' }] }] };

test.each([
  ['on one line', 'jetbrains', IDE, JSON.stringify({ mcpServers: { a: OTHER, deja: OLD, z: OTHER } })],
  ['on the next line', 'jetbrains', IDE, JSON.stringify({ mcpServers: { deja: OLD }, key: THEIRS }, null, 2)],
  ['under our name', 'jetbrains', IDE, JSON.stringify({ mcpServers: { deja: OTHER } })],
  [
    'in TOML',
    'codex',
    'home/.codex/config.toml',
    `[mcp_servers.deja]\ncommand = "deja-etl" # ${THEIRS}\nargs = ["mcp"]\nenv.KEY = "${THEIRS}"`,
  ],
  ['among hooks', 'junie-auto', 'home/.junie/config.json', JSON.stringify({ key: THEIRS, hooks: HOOKS })],
  ['in a file of our name', 'junie', 'home/.junie/commands/deja.md', THEIRS],
])("a dry run does not show another's settings %s", async (_, target, file, text) => {
  const world = newWorld();
  world.env.JUNIE_HOME = world.path('home/.junie');
  world.write(file, text);
  const added = await world.call(['install', target, '--dry-run', '--force']);
  const removed = await world.call(['uninstall', target, '--dry-run']);
  expect([added.status, removed.status]).toEqual([0, 0]);
  expect(added.stdout).toContain(`Would update ${world.path(file)}`);
  expect(added.stdout).toMatch(/^\+.*main\.js/m);
  expect(JSON.stringify([added, removed])).not.toContain(THEIRS);
});

test.each([
  ['jetbrains', IDE, `{"key": ${THEIRS}}`],
  ['codex', 'home/.codex/config.toml', `key = ${THEIRS}`],
  ['codex', 'home/.codex/config.toml', `${THEIRS} = 1\n${THEIRS} = 2`],
])('a file of %s that does not parse is not quoted', async (target, file, text) => {
  const world = newWorld();
  world.write(file, text);
  const { status, stderr } = await world.call(['install', target]);
  expect([status, stderr.includes(THEIRS)]).toEqual([2, false]);
});

test('the draft of an install that was killed is removed by the next', async () => {
  const world = newWorld();
  world.write(`${IDE}.deja-etl-1.tmp`, THEIRS);
  world.write(`${IDE}.1.tmp`, THEIRS);
  await world.call(['uninstall', 'jetbrains']);
  expect(readdirSync(world.path('home/.ai/mcp'))).toEqual(['mcp.json.1.tmp']);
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
    pretendNodeIsAt(world.path('node'));
    // Only a stand-in is on the PATH: a real scheduler ignores HOME.
    world.env.PATH = world.path('bin');
    const preview = (await world.call(['install', 'schedule', '--dry-run', '--export', 'team'])).stdout;
    const command = `${process.execPath} ${BIN} run --quiet --export ${world.path('team')} --db ${world.db}`;
    for (const part of [`+ExecStart=${command}`, 'Would run systemctl --user enable', `${command} --config`])
      expect(preview).toContain(part);
    expect(existsSync(world.path('home/.config/systemd'))).toBe(false);

    pretendNodeIsAt(world.path('node'));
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

test.runIf(process.platform === 'linux')('reading and running tell of a job whose Node is gone', async () => {
  const world = await worldThatSaid('a walrus');
  world.env.PATH = world.path('bin');
  const node = 'nvm/v22.1.0/bin/node';
  for (const program of ['bin/systemctl', node]) {
    world.write(program, '#!/bin/sh\n');
    chmodSync(world.path(program), 0o755);
  }
  pretendNodeIsAt(world.path(node));
  expect((await world.call(['install', 'schedule'])).stdout).toContain('(launcher)');
  expect((await world.call(['list'])).stderr).toBe('');
  world.remove(node);
  for (const command of ['list', 'run']) {
    expect(await world.call([command])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('The nightly run cannot start'),
    });
  }
});

test.runIf(process.platform === 'linux').each([
  ['schedule', 'work', 'play'],
  ['work', 'play', 'schedule'],
])('the launcher goes with the last thing that names it: %s, %s, %s', async (...users) => {
  const world = newWorld();
  world.env.PATH = world.path('bin');
  const node = 'nvm/v22.1.0/bin/node';
  for (const program of ['bin/systemctl', node]) {
    world.write(program, '#!/bin/sh\n');
    chmodSync(world.path(program), 0o755);
  }
  pretendNodeIsAt(world.path(node));
  const launcherOutlasts = async (command: string, user: string): Promise<boolean> => {
    world.env.CODEX_HOME = world.path(user);
    expect(await world.call([command, user === 'schedule' ? user : 'codex'])).toMatchObject({ status: 0 });
    return existsSync(world.path('home/.config/deja-etl/node'));
  };
  const seen: boolean[] = [];
  for (const command of ['install', 'uninstall']) {
    for (const user of users) seen.push(await launcherOutlasts(command, user));
  }
  expect(seen).toEqual([true, true, true, true, true, false]);
});
