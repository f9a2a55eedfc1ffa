import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applyPlan } from '../../../recall/install/apply.js';
import { lastingPrograms } from '../../../recall/install/lasting-paths.js';
import { planInstall } from '../../../recall/install/plan.js';
import { at, env, faults, install, launch, link, useMachine, write } from './machine.js';

useMachine();

const SCRIPT = 'node_modules/deja-etl/dist/cli/main.js';

/** A Node that prints where it is, and what it was given. */
function nodeAt(name) {
  fs.chmodSync(write(name, '#!/bin/sh\nprintf "%s\\n" "$0" "$@"\n'), 0o755);
  return at(name);
}

function wire(programs) {
  const { needs, ...lasting } = lastingPrograms(programs, env);
  Object.assign(launch, lasting);
  applyPlan(planInstall(needs, { launch }));
  install('claude');
}

const start = () => spawnSync(launch.node, [launch.bin, 'a b'], { env: { PATH: '/nonexistent' }, encoding: 'utf8' });

describe.skipIf(process.platform === 'win32')('paths that outlast an upgrade', () => {
  test.each([
    ['Homebrew', 'brew/Cellar/node/22.1.0', 'brew/opt/node'],
    ['an older line of Homebrew', 'brew/Cellar/node@20/20.19.0_1', 'brew/opt/node@20'],
    ['snap', 'snap/node/9876', 'snap/node/current'],
    ['Scoop', 'scoop/apps/nodejs-lts/22.1.0', 'scoop/apps/nodejs-lts/current'],
    ['Nix', 'nix/store/abc-nodejs-22.1.0', 'home/.nix-profile'],
  ])('%s: its link is named, and doctor objects to the folder behind it', (_, folder, lasting) => {
    const programs = { node: nodeAt(`${folder}/bin/node`), bin: write(`${folder}/lib/${SCRIPT}`, '') };
    link(lasting, at(folder));
    link('fnm_multishells/1', at(folder));
    env.variables.PATH = [folder, 'fnm_multishells/1', 'home/.nix-profile'].map((each) => at(`${each}/bin`)).join(':');
    Object.assign(launch, programs);
    install('claude');
    expect(faults()).toEqual(['server: outdated', 'server: outdated']);
    wire(programs);
    expect([launch.node, launch.bin, faults()]).toEqual([
      at(`${lasting}/bin/node`),
      at(`${lasting}/lib/${SCRIPT}`),
      [],
    ]);
  });

  test.each([
    ['pnpm/global/5/.pnpm/deja-etl@1.0.0', 'pnpm/global/5'],
    ['app/node_modules/.pnpm/deja-etl@1.0.0', 'app'],
    ['mise/installs/npm-deja-etl/1.0.0/lib', 'mise/installs/npm-deja-etl/latest/lib'],
  ])('a script in %s is named by its link', (folder, lasting) => {
    const bin = write(`${folder}/${SCRIPT}`, '');
    link(`${lasting}/node_modules/deja-etl`, at(`${folder}/node_modules/deja-etl`));
    expect(lastingPrograms({ node: launch.node, bin }, env)).toEqual({
      node: launch.node,
      bin: at(`${lasting}/${SCRIPT}`),
      needs: [],
    });
  });

  test.each([
    ['nvm', "it's a $HOME/.nvm/versions/node/v#"],
    ['fnm', 'fnm/node-versions/v#/installation'],
    ['asdf and mise', 'installs/nodejs/#'],
  ])('%s: the package that was installed last is started, with its Node', (_, pattern) => {
    const folder = (version) => pattern.replace('#', version);
    const add = (version) => ({
      node: nodeAt(`${folder(version)}/bin/node`),
      bin: write(`${folder(version)}/lib/${SCRIPT}`, ''),
    });
    const first = add('22.1.0');
    wire(first);
    nodeAt(`${folder('24.0.0')}/bin/node`);
    expect(start().stdout).toBe(`${first.node}\n${first.bin}\na b\n`);
    const { node, bin } = add('22.9.0');
    fs.utimesSync(add('22.10.0').bin, 0, 0);
    fs.rmSync(at(folder('22.1.0')), { recursive: true });
    expect([start().stdout, faults()]).toEqual([`${node}\n${bin}\na b\n`, []]);
    for (const version of ['22.9.0', '22.10.0']) fs.rmSync(at(folder(version)), { recursive: true });
    expect([start().status, faults()]).toEqual([127, ['server: bin-missing']]);
  });

  test('a link that lasts only as long as a shell is not named', () => {
    const node = nodeAt('tools/node');
    link('fnm_multishells/1', at('tools'));
    expect(lastingPrograms({ ...launch, node: at('fnm_multishells/1/node') }, env).node).toBe(node);
  });

  test('Volta: a package outside the versions is started by the newest', () => {
    const old = nodeAt('volta/tools/image/node/22.1.0/bin/node');
    wire({ node: old, bin: write(`volta/tools/image/packages/deja-etl/lib/${SCRIPT}`, '') });
    fs.rmSync(old);
    expect(faults()).toEqual(['server: node-missing']);
    nodeAt('volta/tools/image/node/24.9.0/bin/node');
    const node = nodeAt('volta/tools/image/node/24.10.0/bin/node');
    expect([start().stdout, faults()]).toEqual([`${node}\n${launch.bin}\na b\n`, []]);
  });
});
