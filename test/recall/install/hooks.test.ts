import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hookLine, splitHookLine } from '../../../recall/install/hook-line.js';
import { inspectWiring } from '../../../recall/install/inspect.js';
import { approveCodexHooks } from '../../support/codex-approval.js';
import { newWorld } from '../../support/world.js';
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

const FILES = {
  junie: 'home/.junie/config.json',
  claude: 'home/.claude/settings.json',
  codex: 'home/.codex/hooks.json',
  copilot: 'home/.copilot/hooks/deja-etl.json',
  opencode: 'home/.config/opencode/plugins/deja-etl.js',
};
const LISTS = ['junie', 'claude', 'codex', 'copilot'] as const;
const MINE = { hooks: [{ type: 'command', command: 'echo mine' }] };

/** The faults but for Codex's approval, which has its own tests. */
const defects = () => faults().filter((fault) => fault !== 'hooks: unapproved');
const linesIn = (file: string, key = file === FILES.copilot ? 'bash' : 'command'): string[] =>
  Object.values<{ hooks?: object[] }[]>(json(file).hooks)
    .flat()
    .flatMap((item) => item.hooks ?? item)
    .map((handler) => handler[key]);

describe.each(Object.entries(FILES))('%s', (agent, file) => {
  const auto = `${agent}-auto`;

  test('gets hooks only from its -auto target, once, and loses them to either', () => {
    install(agent);
    expect(files()).not.toHaveProperty([file]);
    install(auto);
    expect(new Set(planFor(auto).map(({ action }) => action))).toEqual(new Set(['none']));
    expect(inspectWiring(env).at(-1)).toMatchObject({
      target: auto,
      piece: 'hooks',
      path: at(file),
      archive: launch.archive,
    });
    uninstall(agent);
    expect(Object.values(files()).join()).not.toContain('deja');
  });

  test('has its hooks checked, and repaired by the plain target', () => {
    install(auto);
    fs.rmSync(launch.bin);
    expect(defects()).toEqual(['server: bin-missing', 'hooks: bin-missing']);
    Object.assign(launch, { bin: write("v2 it's $&/dist/cli/main.js", '') });
    install(agent);
    expect(defects()).toEqual([]);
  });
});

test.each([
  ['claude', 'CLAUDE_CONFIG_DIR', 'home/moved/settings.json'],
  ['codex', 'CODEX_HOME', 'home/moved/hooks.json'],
  ['copilot', 'COPILOT_HOME', 'home/moved/hooks/deja-etl.json'],
  ['opencode', 'XDG_CONFIG_HOME', 'home/moved/opencode/plugins/deja-etl.js'],
])("%s's hooks follow %s", (agent, variable, file) => {
  env.variables[variable] = at('home/moved');
  install(`${agent}-auto`);
  expect(read(file)).toContain('hook-');
});

test.each(['claude', 'codex'] as const)("%s's own hooks stay in front, and come back byte for byte", (agent) => {
  const text = `{\r\n\t"hooks": {\r\n\t\t"UserPromptSubmit": [ ${JSON.stringify(MINE)} ],\r\n\t\t"Other": []\r\n\t}\r\n}`;
  write(FILES[agent], text);
  install(`${agent}-auto`);
  const [first, ...ours] = json(FILES[agent]).hooks.UserPromptSubmit;
  expect([first, ours.length > 0]).toEqual([MINE, true]);
  uninstall(agent);
  expect(read(FILES[agent])).toBe(text);
});

test('a hook of ours that was wired by hand stays with the plain target, and gives way to -auto', () => {
  write(FILES.claude, { hooks: { UserPromptSubmit: [{ hooks: [{ command: 'deja-etl hook-prompt' }] }] } });
  install('claude');
  expect([linesIn(FILES.claude), faults()]).toEqual([['deja-etl hook-prompt'], []]);
  install('claude-auto');
  expect(linesIn(FILES.claude).filter((line) => !line.includes('hook-event'))).toEqual([]);
});

test.each(['copilot', 'opencode'] as const)("%s's file of hooks is ours, and goes whole", (agent) => {
  install(`${agent}-auto`);
  uninstall(agent);
  expect(files()).not.toHaveProperty([FILES[agent]]);
});

test("a hook that the person added to Copilot's file keeps it", () => {
  install('copilot-auto');
  const settings = json(FILES.copilot);
  const mine = { type: 'command', bash: 'echo mine' };
  settings.hooks.preToolUse.push(mine);
  write(FILES.copilot, settings);
  uninstall('copilot');
  expect(json(FILES.copilot)).toEqual({ version: 1, hooks: { preToolUse: [mine] } });
});

test("opencode's plugin of another version is out of date, and another's file of its name is left", () => {
  install('opencode-auto');
  write(FILES.opencode, `${read(FILES.opencode)}// older\n`);
  expect(faults()).toEqual(['hooks: outdated']);
  write(FILES.opencode, 'export const Theirs = () => ({});\n');
  expect(() => install('opencode-auto')).toThrow(/not written by deja-etl/);
  uninstall('opencode');
  expect(read(FILES.opencode)).toContain('Theirs');
});

test.each(LISTS)("a comment in %s's hooks is named", (agent) => {
  install(`${agent}-auto`);
  write(FILES[agent], read(FILES[agent]).replace('{', '{\n// mine'));
  expect(inspectWiring(env).at(-1)?.faults[0]?.problem).toContain(`${at(FILES[agent])} has a comment`);
});

describe('a hook that cannot start', () => {
  for (const agent of LISTS) {
    posix.each(['node', 'bin'] as const)(`is silent and succeeds in ${agent}, when %s has moved`, (key) => {
      write('v1/dist/cli/main.js', 'console.log("ran")');
      install(`${agent}-auto`);
      const lines = linesIn(FILES[agent]);
      const run = (shell: string, line: string) => {
        const { status, stdout, stderr } = spawnSync(shell, ['-c', line], {
          encoding: 'utf8',
          env: { HOME: env.home },
        });
        return [status, stdout, stderr];
      };
      expect(run('/bin/sh', lines[0])).toEqual([0, 'ran\n', '']);
      fs.renameSync(launch[key], at('moved'));
      for (const line of key === 'node' ? lines : lines.slice(0, 1)) {
        for (const shell of ['/bin/sh', '/bin/bash']) expect(run(shell, line)).toEqual([0, '', '']);
      }
      expect(defects()).toEqual([`server: ${key}-missing`, `hooks: ${key}-missing`]);
    });
  }

  test.each([
    ['claude', 'command', /^'C:\\Program Files\\node\.exe' .* 2>\/dev\/null \|\| true$/],
    ['codex', 'command', /^try \{ & 'C:\\Program Files\\node\.exe' .* 2>\$null \} catch \{\}; exit 0$/],
    ['copilot', 'powershell', /^try \{ & 'C:\\Program Files\\node\.exe' .* 2>\$null \} catch \{\}; exit 0$/],
  ])('is guarded in the shell that %s has on Windows', (agent, key, form) => {
    env.platform = 'win32';
    Object.assign(launch, { node: 'C:\\Program Files\\node.exe', bin: "C:\\O'Neil; & co\\dist\\cli\\main.js" });
    install(`${agent}-auto`);
    for (const line of linesIn(FILES[agent], key)) expect(line).toMatch(form);
    uninstall(agent);
    expect(Object.values(files()).join()).not.toContain('hook-');
  });

  test.each(['sh', 'powershell', 'cmd'] as const)('is read back from a line for %s, whatever its paths', (shell) => {
    const more = { sh: '"%', powershell: '"%\\', cmd: '\\' }[shell];
    const unit = fc.constantFrom(...`a/ '’‘$\`;&|é(${more}`);
    fc.assert(
      fc.property(fc.array(fc.string({ unit, minLength: 1 }), { minLength: 1 }), (words) => {
        expect(splitHookLine(hookLine(words, shell))).toEqual(words);
      }),
    );
  });

  test('gets its guard from a repair, if it was written without', () => {
    install('junie-auto');
    const guarded = read(FILES.junie);
    write(FILES.junie, guarded.replace(/ 2>\S+ \|\| [\w ]+/g, ''));
    expect(faults()).toEqual(['hooks: outdated']);
    install('junie');
    expect(read(FILES.junie)).toBe(guarded);
  });
});

describe("Codex's approval", () => {
  const problems = () => inspectWiring(env).flatMap(({ faults }) => faults.map(({ problem }) => problem));

  test('is missed until it is given, and lapses when a line changes', () => {
    write(FILES.codex, { hooks: { UserPromptSubmit: [MINE] } });
    install('codex-auto');
    expect(problems()).toEqual([expect.stringContaining('not approved yet')]);
    approveCodexHooks(at('home/.codex'));
    install('codex-auto');
    expect(problems()).toEqual([]);
    Object.assign(launch, { bin: write('v2/dist/cli/main.js', '') });
    install('codex');
    expect(problems()).toEqual([expect.stringContaining('changed after they were approved')]);
  });

  test('lapses when a group is put in front', () => {
    install('codex-auto');
    approveCodexHooks(at('home/.codex'));
    const settings = json(FILES.codex);
    settings.hooks.PreToolUse.unshift(MINE);
    write(FILES.codex, settings);
    expect(problems()).toEqual([expect.stringMatching(/\(1 of our \d+\)/)]);
  });

  test("stays with the person's hook behind ours, through a repair and uninstall", () => {
    install('codex-auto');
    const settings = json(FILES.codex);
    const position = settings.hooks.PreToolUse.push(MINE) - 1;
    write(FILES.codex, settings);
    Object.assign(launch, { bin: write('v2/dist/cli/main.js', '') });
    for (const step of [install, uninstall]) {
      step('codex-auto');
      expect(json(FILES.codex).hooks.PreToolUse[position]).toEqual(MINE);
    }
    expect(read(FILES.codex)).not.toContain('hook-');
  });

  test('is asked for by install, also with --json, and by doctor', async () => {
    const world = newWorld();
    const { status, stdout, stderr } = await world.call(['install', 'codex-auto', '--json']);
    expect([
      status,
      JSON.parse(stdout)
        .files.map(({ piece }) => piece)
        .slice(-2),
    ]).toEqual([0, ['server', 'hooks']]);
    expect(stderr).toMatch(/not approved yet.*trust the hooks/);
    const checkup = JSON.parse((await world.call(['doctor', '--json'])).stdout);
    expect(checkup.faults.map(({ code }) => code)).toContain('wiring-unapproved');
  });
});
