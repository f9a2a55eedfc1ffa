import * as fs from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { describe, expect, test } from 'vitest';
import { inspectWiring } from '../../../recall/install/inspect.js';
import { TARGETS } from '../../../recall/install/targets.js';
import * as toml from '../../../recall/install/text/toml.js';
import { SOURCES } from '../../../sources/registry.js';
import {
  at,
  env,
  faults,
  files,
  install,
  json,
  launch,
  planFor,
  posix,
  read,
  uninstall,
  useMachine,
  write,
} from './machine.js';

useMachine();

const CLAUDE = 'home/.claude.json';
const CODEX = 'home/.codex/config.toml';
const OPENCODE = 'home/.config/opencode/opencode.json';
const CLINE = 'home/.cline/data/settings/cline_mcp_settings.json';

const parsed = (text) => getStaticTOMLValue(parseTOML(text));
const started = () => ({ command: launch.node, args: [launch.bin, 'mcp', '--db', launch.archive] });
const local = () => ({ mcp: { deja: { type: 'local', command: Object.values(started()).flat() } } });
const servers = (more) => () => ({ mcpServers: { deja: { ...started(), ...more } } });

test('every source that names a file of servers is a target', () => {
  const named = SOURCES.filter(({ mcp }) => mcp).map(({ name }) => name);
  const auto = ['junie', 'claude', 'codex', 'copilot', 'opencode'].map((name) => `${name}-auto`);
  expect(TARGETS.map(({ name }) => name).sort()).toEqual([...named, ...auto, 'air'].sort());
});

test.each([
  ['claude', CLAUDE, servers({ type: 'stdio', env: {}, alwaysLoad: true })],
  ['codex', CODEX, () => ({ mcp_servers: { deja: started() } })],
  ['copilot', 'home/.copilot/mcp-config.json', servers({ type: 'local', tools: ['*'] })],
  ['opencode', OPENCODE, local],
  ['kilo', 'home/.config/kilo/kilo.json', local],
  ['cline', CLINE, servers({})],
  ['air', 'home/.jetbrains/mcp/mcp.json', servers({})],
])('%s is wired in its own spelling, checked, repaired and unwired', (target, file, expected) => {
  const settings = () => (file === CODEX ? parsed(read(file)) : json(file));
  install(target);
  expect(Object.keys(files())).toEqual([file]);
  expect(settings()).toEqual(expected());
  expect(planFor(target).map(({ action }) => action)).toEqual(['none']);
  expect(inspectWiring(env)).toEqual([
    { target, piece: 'server', path: at(file), archive: launch.archive, faults: [] },
  ]);
  fs.rmSync(launch.bin);
  expect(faults()).toEqual(['server: bin-missing']);
  Object.assign(launch, { bin: write(`v2 "it's" $a\\é/dist/cli/main.js`, '') });
  install(target);
  expect([settings(), faults()]).toEqual([expected(), []]);
  uninstall(target);
  expect(Object.values(files()).join()).not.toContain('deja');
});

test.each([
  ['claude', 'CLAUDE_CONFIG_DIR', 'home/moved/.claude.json'],
  ['codex', 'CODEX_HOME', 'home/moved/config.toml'],
  ['copilot', 'COPILOT_HOME', 'home/moved/mcp-config.json'],
  ['opencode', 'XDG_CONFIG_HOME', 'home/moved/opencode/opencode.json'],
  ['kilo', 'XDG_CONFIG_HOME', 'home/moved/kilo/kilo.json'],
  ['cline', 'CLINE_DIR', 'home/moved/data/settings/cline_mcp_settings.json'],
  ['cline', 'CLINE_MCP_SETTINGS_PATH', 'home/moved'],
])('%s follows %s', (target, variable, file) => {
  env.variables[variable] = at('home/moved');
  install(target);
  expect(Object.keys(files())).toEqual([file]);
});

test.each([
  ['claude', CLAUDE, '{\n  "numStartups": 3,\n  "big": 12345678901234567890\n}'],
  ['opencode', `${OPENCODE}c`, '{\r\n\t// mine\r\n\t"model": "m",\r\n}\r\n'],
  ['cline', CLINE, '{\n  "mcpServers": {}\n}'],
  ['codex', CODEX, '# mine\nmodel = "m" # why\n\n[mcp_servers.other]\ncommand = "x"\n# end\n'],
  ['codex', CODEX, '\uFEFFa = 1\r\n\r\n[projects."C:\\\\x"]\r\nb = 2'],
  ['codex', CODEX, 'mcp_servers.other.command = "x"\nnote = """\n[mcp_servers.deja]\n"""\n'],
])("%s's %s as %j comes back byte for byte", (target, file, text) => {
  write(file, text);
  const before = files();
  install(target);
  expect(inspectWiring(env)).toMatchObject([{ target, path: at(file) }]);
  if (text.includes('\r')) expect(read(file)).not.toMatch(/[^\r]\n/);
  uninstall(target);
  expect(files()).toEqual(before);
});

posix('a new list of servers can be read only by its owner', () => {
  install('claude');
  expect(fs.statSync(at(CLAUDE)).mode & 0o777).toBe(0o600);
});

test.each([
  [{}, ['server: outdated'], true],
  [{ alwaysLoad: false }, [], false],
])("Claude Code's entry with %j has the faults %j, and a repair leaves alwaysLoad %s", (more, expected, alwaysLoad) => {
  write(CLAUDE, servers(more)());
  expect(faults()).toEqual(expected);
  install('claude');
  expect([json(CLAUDE), faults()]).toEqual([servers({ alwaysLoad })(), []]);
});

describe('an entry that the agent has moved', () => {
  test("under opencode's mcp.servers, in the file that is no longer preferred", () => {
    write(OPENCODE, { model: 'm', mcp: { servers: { deja: { type: 'local', command: ['deja-etl', 'mcp'] } } } });
    write(`${OPENCODE}c`, '{}');
    install('opencode');
    expect([json(OPENCODE).mcp, json(`${OPENCODE}c`)]).toEqual([{ servers: local().mcp }, local()]);
    uninstall('opencode');
    expect(inspectWiring(env)).toEqual([]);
  });

  test("under Cline's transport, in an editor's own file", () => {
    const file = 'home/.vscode-server/data/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json';
    write(file, { mcpServers: { deja: { transport: { type: 'stdio', command: 'deja-etl', args: ['mcp'] } } } });
    install('cline');
    expect(json(file).mcpServers.deja).toEqual({ transport: { type: 'stdio', ...started() } });
    expect(json(CLINE).mcpServers.deja).toEqual(started());
  });
});

describe("Codex's TOML", () => {
  test.each([
    [`[mcp_servers."deja"] # ours\ncommand = 'deja-etl'\nargs = [\n  "mcp",\n]\n\n[mcp_servers.deja.env]\nA = "1"\n\n`],
    ['[mcp_servers]\ndeja = { command = "deja-etl", args = ["mcp"], env = { A = "1" } }\n\n', '[mcp_servers]\n\n'],
    ['mcp_servers.deja.command = "deja-etl"\nmcp_servers.deja.args = ["mcp"]\nmcp_servers.deja.env.A = "1"\n\n'],
  ])('an entry written as %j is repaired in place, and removed whole', (entry, left = '') => {
    const [head, tail] = ['# top\n\n', '# about tui\n[tui]\nx = 1\n'];
    write(CODEX, head + entry + tail);
    install('codex');
    expect(parsed(read(CODEX)).mcp_servers.deja).toEqual({ ...started(), env: { A: '1' } });
    uninstall('codex');
    expect(read(CODEX)).toBe(head + left + tail);
  });

  test("another program's server survives uninstall, and yields whole to force", () => {
    const text = '[mcp_servers.deja]\nurl = "u"\n[mcp_servers.deja.env]\nA = "1"\n[tui]\n';
    write(CODEX, text);
    expect(() => install('codex')).toThrow(/another program/);
    uninstall('codex');
    expect(read(CODEX)).toBe(text);
    install('codex', { force: true });
    expect(parsed(read(CODEX))).toEqual({ tui: {}, mcp_servers: { deja: started() } });
  });

  test.each([
    ['a = 1\nb = \n', /config\.toml is not valid TOML: .* at line \d/],
    ['mcp_servers = { other = { command = "x" } }\n', /not written as \[mcp_servers\.<name>\] tables/],
    ['[[mcp_servers]]\nname = "x"\n', /not written as/],
  ])('%j is refused', (text, message) => {
    write(CODEX, text);
    expect(() => install('codex', { force: true })).toThrow(message);
    expect(read(CODEX)).toBe(text);
  });

  test('damage after the install is a fault', () => {
    install('codex');
    write(CODEX, `${read(CODEX)}[oops`);
    expect(faults()).toEqual(['server: unreadable']);
  });

  posix('a link to an empty file stays, with the mode', () => {
    fs.chmodSync(write('dotfiles/codex.toml', ''), 0o600);
    fs.mkdirSync(dirname(at(CODEX)));
    fs.symlinkSync(at('dotfiles/codex.toml'), at(CODEX));
    install('codex');
    uninstall('codex');
    const kept = [fs.lstatSync(at(CODEX)).isSymbolicLink(), fs.statSync(at(CODEX)).mode & 0o777, read(CODEX)];
    expect(kept).toEqual([true, 0o600, '']);
  });

  test('any path is read back as written, and any text comes back', () => {
    const lines = fc.subarray(['# c', '', 'a = 1', ' ', '[t]', "b = '''\n#\n'''", '[mcp_servers.x] # d', '', '']);
    const path = ['mcp_servers', 'deja'];
    const word = fc.string({ unit: 'grapheme' });
    fc.assert(
      fc.property(lines, fc.constantFrom('\n', '\r\n'), word, (parts, eol, command) => {
        const text = parts.join(eol);
        const added = toml.withValue(text, path, { command });
        expect(parsed(added).mcp_servers.deja).toEqual({ command });
        expect(toml.without(added, path)).toBe(text);
      }),
    );
  });
});
