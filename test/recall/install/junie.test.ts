import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyPlan } from '../../../recall/install/apply.js';
import { inspectWiring } from '../../../recall/install/inspect.js';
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

interface Handler {
  command: string;
}

const MCP = 'home/.junie/mcp/mcp.json';
const CONFIG = 'home/.junie/config.json';
const RULES = 'home/.junie/AGENTS.md';
const COMMAND = 'home/.junie/commands/deja.md';
const SKILL = 'home/.agents/skills/deja-etl/SKILL.md';
const IDE = 'home/.ai/mcp/mcp.json';

const handlers = (event: string): Handler[] =>
  json(CONFIG).hooks[event].flatMap((group: { hooks: Handler[] }) => group.hooks);

describe('install', () => {
  test.each<[string, [string, ...string[]]]>([
    ['junie', [MCP, COMMAND, SKILL, RULES]],
    ['junie-auto', [MCP, COMMAND, SKILL, RULES, CONFIG]],
    ['jetbrains', [IDE]],
  ])('%s writes its files, and has nothing to do the second time', (target, expected) => {
    const plan = planFor(target);
    expect(files()).toEqual({});
    applyPlan(plan);
    expect(Object.keys(files()).sort()).toEqual(expected.toSorted());
    expect(json(expected[0]).mcpServers.deja).toEqual({
      command: launch.node,
      args: [launch.bin, 'mcp', '--db', launch.archive],
    });
    expect(planFor(target).map(({ action }) => action)).toEqual(expected.map(() => 'none'));
  });

  posix('hook commands pass awkward paths through sh unchanged, with no PATH', () => {
    const folder = `it's a "dir" $HOME \`id\`; a&b|c é`;
    const bin = write(`${folder}/dist/cli/main.js`, 'console.log(JSON.stringify(process.argv.slice(2)))');
    Object.assign(launch, { bin, archive: write(`${folder}/a.duckdb`, ''), config: write(`${folder}/c.jsonc`, '') });
    install('junie-auto');
    const run = ({ command }: Handler): string[] =>
      JSON.parse(execFileSync('/bin/sh', ['-c', command], { encoding: 'utf8', env: { PATH: '/nonexistent' } }));
    const paths = ['--db', launch.archive, '--config', launch.config];
    expect(Object.keys(json(CONFIG).hooks).map((event) => [event, handlers(event).map(run)])).toEqual([
      [
        'UserPromptSubmit',
        [
          ['hook-context', '--once', '--junie', ...paths],
          ['hook-prompt', '--junie', '--update', ...paths],
        ],
      ],
      ['PreToolUse', [['hook-tool', '--junie', ...paths]]],
      ['SessionEnd', [['hook-session-end', '--update', ...paths]]],
    ]);
    expect(json(CONFIG).hooks.PreToolUse[0].matcher).toBe('Bash|Read|Edit|Write');
    expect(faults()).toEqual([]);
    uninstall('junie-auto');
    expect(json(CONFIG)).toEqual({});
  });

  test('hook commands for cmd are quoted, recognised again, and refused where cmd would rewrite them', () => {
    env.platform = 'win32';
    Object.assign(launch, {
      node: 'C:\\Program Files\\node.exe',
      bin: 'C:\\a&b\\dist\\cli\\main.js',
      archive: 'D:\\h.duckdb',
    });
    install('junie-auto');
    install('junie-auto');
    expect(handlers('SessionEnd').map(({ command }) => command)).toEqual([
      'call "C:\\Program Files\\node.exe" "C:\\a&b\\dist\\cli\\main.js" hook-session-end --update --db "D:\\h.duckdb" 2>nul || exit 0',
    ]);
    Object.assign(launch, { archive: 'D:\\100%\\h.duckdb' });
    expect(() => install('junie-auto')).toThrow(/100%.*cmd rewrites/);
  });

  test('a repair keeps what the person tuned, and drops doubled hooks', () => {
    install('junie-auto');
    const [mcp, config] = [json(MCP), json(CONFIG)];
    mcp.mcpServers.deja.env = { TZ: 'UTC' };
    config.hooks.PreToolUse[0].hooks[0].timeout = 3;
    config.hooks.SessionEnd.push(config.hooks.SessionEnd[0]);
    write(MCP, mcp);
    write(CONFIG, config);
    Object.assign(launch, { bin: write('v2/dist/cli/main.js', '') });
    install('junie-auto');
    expect(read(MCP) + read(CONFIG)).not.toMatch(/v1.{1,2}dist/);
    expect(json(MCP).mcpServers.deja.env).toEqual({ TZ: 'UTC' });
    expect(handlers('PreToolUse')).toMatchObject([{ timeout: 3 }]);
    expect(handlers('SessionEnd')).toHaveLength(1);
  });

  test('junie repairs the hooks that are there, and adds none', () => {
    install('junie-auto');
    const config = json(CONFIG);
    write(CONFIG, { hooks: { ...config.hooks, PreToolUse: undefined } });
    fs.rmSync(launch.bin);
    Object.assign(launch, { bin: write('v2/dist/cli/main.js', '') });
    install('junie');
    expect(faults()).toEqual([]);
    expect(Object.keys(json(CONFIG).hooks)).toEqual(['UserPromptSubmit', 'SessionEnd']);
  });

  test.each([
    [{ command: 'deja-etl', args: ['mcp'] }],
    [{ command: 'npx', args: ['-y', 'deja-etl@latest', 'mcp'] }],
    [{ command: 'node', args: ['/usr/bin/deja-etl', '--db', '/a.duckdb', 'mcp'] }],
  ])('a server written by hand as %j is ours', (deja) => {
    write(IDE, { mcpServers: { deja } });
    install('jetbrains');
    expect(json(IDE).mcpServers.deja.command).toBe(launch.node);
  });
});

describe("the person's files", () => {
  test.each([
    ['comments', '// mine\n{\n  "mcpServers": {\n    "a": {"command": "x"} // why\n  },\n  /* end */\n  "n": 1.0\n}\n'],
    ['a BOM, CRLF and tabs', '\uFEFF{\r\n\t"mcpServers": {\r\n\t\t"a": {}\r\n\t}\r\n}\r\n'],
    ['trailing commas', '{\n  "mcpServers": {\n    "a": {},\n  },\n}'],
    ['one line', '{"mcpServers":{"a":{}},"hooks":{"PreToolUse":[{"hooks":[{"command":"x"}]}]}}'],
  ])('JSON with %s comes back byte for byte', (_, text) => {
    write(MCP, text);
    write(CONFIG, text);
    install('junie-auto');
    expect(inspectWiring(env)).toHaveLength(5);
    if (text.includes('\r')) expect(read(MCP) + read(CONFIG)).not.toMatch(/[^\r]\n|\n /);
    uninstall('junie-auto');
    expect(files()).toEqual({
      [MCP]: Buffer.from(text).toString('latin1'),
      [CONFIG]: Buffer.from(text).toString('latin1'),
    });
  });

  test.each(['', '\n', '\uFEFF', '// nothing yet'])('the settings file %j counts as empty', (text) => {
    write(IDE, text);
    install('jetbrains');
    expect(read(IDE).startsWith(text)).toBe(true);
    expect(JSON.parse(read(IDE).slice(text.length)).mcpServers.deja.command).toBe(launch.node);
  });

  test.each(['# Mine\n', 'no last newline', '\uFEFFa\r\n\r\n', 'See `<!-- deja-etl:start -->`.\n'])(
    'the rules %j come back byte for byte',
    (text) => {
      write(RULES, text);
      install('junie');
      install('junie');
      expect(read(RULES).match(/## Earlier sessions/g)).toHaveLength(1);
      uninstall('junie');
      expect(read(RULES)).toBe(text);
    },
  );

  test('an old rules block is replaced where it stands', () => {
    write(RULES, 'above\n\n<!-- deja-etl:start -->\nstale\n<!-- deja-etl:end -->\n\nbelow\n');
    install('junie');
    expect(read(RULES)).toMatch(/^above\n\n<!-- deja-etl:start -->\n## Earlier.*end -->\n\nbelow\n$/s);
    uninstall('junie');
    expect(read(RULES)).toBe('above\n\nbelow\n');
  });

  posix('modes and links stay, a dangling link included', () => {
    install('jetbrains');
    fs.chmodSync(write('dotfiles/mcp.json', '{}'), 0o440);
    fs.chmodSync(write(CONFIG, '{}'), 0o666);
    fs.mkdirSync(dirname(at(MCP)));
    fs.symlinkSync('../../../dotfiles/mcp.json', at(MCP));
    fs.symlinkSync(at('dotfiles/later/rules.md'), at(RULES));
    for (const [step, wired] of [
      [install, true],
      [uninstall, false],
    ] as const) {
      step('junie-auto');
      expect([MCP, RULES].map((name) => fs.lstatSync(at(name)).isSymbolicLink())).toEqual([true, true]);
      expect([MCP, CONFIG].map((name) => fs.statSync(at(name)).mode & 0o777)).toEqual([0o440, 0o666]);
      expect(['mcp.json', 'later/rules.md'].map((name) => read(`dotfiles/${name}`).includes('deja'))).toEqual([
        wired,
        wired,
      ]);
    }
  });

  posix('two links to one file get both edits', () => {
    const both = write('dotfiles/junie.json', '{}');
    fs.mkdirSync(dirname(at(MCP)), { recursive: true });
    for (const name of [MCP, CONFIG]) fs.symlinkSync(both, at(name));
    install('junie-auto');
    expect(Object.keys(json(MCP))).toEqual(['mcpServers', 'hooks']);
  });
});

describe('what stops an install', () => {
  test.each([
    [CONFIG, '{\n"hooks": ', /config\.json is not valid JSON: value expected at line 2/],
    [CONFIG, '[]', /does not hold a JSON object/],
    [CONFIG, '{"hooks": []}', /"hooks" that is not an object/],
    [CONFIG, '{"hooks": {"SessionEnd": {}}}', /"hooks\.SessionEnd" that is not a list/],
    [MCP, '{"mcpServers": {}, "mcpServers": {}}', /"mcpServers" twice/],
    [MCP, Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
    [RULES, Buffer.from('café', 'latin1'), /AGENTS\.md is not UTF-8/],
    [RULES, 'a\n<!-- deja-etl:start -->\nmine\n', /on line 2 without its pair/],
    [`${CONFIG}/inside`, '', /not a regular file/],
    ['home/.agents', '', /SKILL\.md cannot be/],
  ])('%s as %j, even with force', (name, content, message) => {
    write(name, content);
    const before = files();
    expect(() => install('junie-auto', { force: true })).toThrow(message);
    expect(files()).toEqual(before);
  });

  test("another program's entries are all named, survive uninstall, and yield to force", () => {
    write(MCP, { mcpServers: { deja: { command: '/usr/local/bin/deja', args: ['mcp'], env: { A: '1' } } } });
    write(COMMAND, 'Theirs.\n');
    const before = files();
    expect(() => install('junie')).toThrow(
      /mcp\.json .*another program.*\n.*deja\.md .*--force.*\nNothing was written/,
    );
    uninstall('junie');
    expect(files()).toEqual(before);
    install('junie', { force: true });
    expect(Object.keys(json(MCP).mcpServers.deja)).toEqual(['command', 'args']);
    expect(read(COMMAND)).toMatch(/^---\nname: deja\ndescription: /);
  });

  test('a write that fails leaves no file and no folder behind', () => {
    const plan = planFor('junie-auto');
    write('home/.agents', 'now a file');
    expect(() => applyPlan(plan)).toThrow(/SKILL\.md cannot be written.*\nNothing was written/);
    expect(fs.readdirSync(at('home'))).toEqual(['.agents']);
  });

  test('a file saved since the plan is not overwritten', () => {
    const plan = planFor('junie-auto');
    write(CONFIG, '{"model": "new"}');
    expect(() => applyPlan(plan)).toThrow(/changed by another program/);
    expect(files()).toEqual({ [CONFIG]: '{"model": "new"}' });
  });
});

describe('uninstall', () => {
  test('creates nothing where nothing was installed', () => {
    uninstall('junie-auto');
    uninstall('jetbrains');
    expect(fs.readdirSync(at('home'))).toEqual([]);
  });

  test("of junie takes the hooks and the skill's folder, and leaves the IDEs wired", () => {
    install('junie-auto');
    install('jetbrains');
    uninstall('junie');
    expect(inspectWiring(env).map(({ target }) => target)).toEqual(['jetbrains']);
    expect(fs.readdirSync(at('home/.agents/skills'))).toEqual([]);
  });

  test("leaves other programs' hooks of the same name, and the person's own, even in our group", () => {
    const theirs = [
      '/usr/bin/deja hook-session-end',
      'deja-etl run',
      'deja-etl hook-session-end; backup',
      "echo 'open",
    ];
    install('junie-auto');
    const config = json(CONFIG);
    config.hooks.SessionEnd[0].hooks.push(...theirs.map((command) => ({ command })));
    write(CONFIG, config);
    uninstall('junie-auto');
    expect(json(CONFIG)).toEqual({ hooks: { SessionEnd: [{ hooks: theirs.map((command) => ({ command })) }] } });
  });
});

describe('inspection', () => {
  test.each(['node', 'bin', 'archive', 'config'])('notices a missing %s, and a second install repairs it', (key) => {
    install('junie-auto', { launch: { ...launch, [key]: at('gone/dist/cli/main.js') } });
    expect(faults()).toEqual([`server: ${key}-missing`, `hooks: ${key}-missing`]);
    install('junie-auto');
    expect(faults()).toEqual([]);
  });

  posix('the remedy names the target and keeps the wired archive', () => {
    install('junie');
    fs.rmSync(launch.bin);
    expect(inspectWiring(env)[0]?.faults[0]?.remedy).toBe(`Run: deja-etl install junie --db ${launch.archive}`);
  });

  test('a broken file matters only once the agent is wired', () => {
    write(CONFIG, '{');
    expect(inspectWiring(env)).toEqual([]);
    install('junie');
    write(MCP, '{}');
    expect(faults()).toEqual(['server: server-missing', 'hooks: unreadable']);
  });
});

describe('wiring of an earlier version', () => {
  function installEarlier(change = (_group) => {}) {
    install('junie-auto');
    const config = json(CONFIG);
    config.hooks.PreToolUse[0].matcher = 'Bash|Read|Edit';
    change(config.hooks.PreToolUse[0]);
    write(CONFIG, config);
  }

  test.each(['junie', 'junie-auto'])('is noticed, and upgraded by install %s', (target) => {
    installEarlier();
    write(COMMAND, '---\nname: deja\n---\n<!-- Written by `deja-etl install`, which overwrites edits. -->\n');
    expect(faults()).toEqual(['command: outdated']);
    expect(inspectWiring(env)[1].faults[0].remedy).toMatch(/^Run: deja-etl install junie-auto --db .*history/);
    install(target);
    expect(faults()).toEqual([]);
    const [, frontMatter, body] = read(COMMAND).split(/^---$/m);
    expect(frontMatter).toMatch(/^allowPromptArgument: true$/m);
    expect(body).not.toContain('$');
  });

  test("a matcher of the person's own stays, and is no fault", () => {
    installEarlier((group) => Object.assign(group, { matcher: 'Bash' }));
    expect(faults()).toEqual([]);
    install('junie-auto');
    expect(json(CONFIG).hooks.PreToolUse).toMatchObject([{ matcher: 'Bash' }]);
  });

  test('install repairs its hook in place, and after uninstall writes the current matcher', () => {
    installEarlier(({ hooks }) => {
      hooks[0].timeout = 3;
      hooks.push({ command: 'mine' });
    });
    Object.assign(launch, { bin: write('v2/dist/cli/main.js', '') });
    const ours = { command: expect.stringMatching(/v2.*hook-tool/) };
    install('junie-auto');
    expect(json(CONFIG).hooks.PreToolUse).toMatchObject([
      { matcher: 'Bash|Read|Edit', hooks: [{ ...ours, timeout: 3 }, { command: 'mine' }] },
    ]);
    uninstall('junie-auto');
    install('junie-auto');
    expect(json(CONFIG).hooks.PreToolUse).toMatchObject([
      { matcher: 'Bash|Read|Edit', hooks: [{ command: 'mine' }] },
      { matcher: 'Bash|Read|Edit|Write', hooks: [ours] },
    ]);
  });
});

test.each([
  ['{\n  // mine\n  "model": "m"\n}\n', ['hooks: not-strict-json']],
  ['{\n  "list": [1,]\n}\n', ['hooks: not-strict-json']],
  ['{\n  "url": "http://a/*,}"\n}\n', []],
])("Junie's config.json as %j is checked for strict JSON, once it has hooks", (text, expected) => {
  write(CONFIG, text);
  install('junie');
  expect(faults()).toEqual([]);
  install('junie-auto');
  expect(faults()).toEqual(expected);
});
