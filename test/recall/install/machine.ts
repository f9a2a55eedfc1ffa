import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { afterEach, beforeEach, test } from 'vitest';
import { applyPlan } from '../../../recall/install/apply.js';
import { inspectWiring } from '../../../recall/install/inspect.js';
import type { Launch } from '../../../recall/install/piece.js';
import { planInstall, planUninstall } from '../../../recall/install/plan.js';
import { placesOf, requireTarget } from '../../../recall/install/targets.js';

let root: string;
export let env: { home: string; accountHome: string; platform: NodeJS.Platform; variables: Record<string, string> };
export let launch: Launch;

/** Makes a scratch machine anew for each test of the file that calls it. */
export function useMachine(): void {
  beforeEach(() => {
    root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'deja-install-')));
    fs.mkdirSync(at('home'));
    const platform = process.platform === 'win32' ? 'win32' : 'linux';
    // The PATH holds only what a test puts there, so no real scheduler can be called.
    env = { home: at('home'), accountHome: at('home'), platform, variables: { PATH: at('bin') } };
    launch = {
      node: process.platform === 'win32' ? process.execPath : link('node', process.execPath),
      bin: write('v1/dist/cli/main.js', ''),
      archive: write('data/history.duckdb', ''),
    };
  });
  afterEach(() => fs.rmSync(root, { recursive: true }));
}

export const posix = test.skipIf(process.platform === 'win32');

export const at = (name: string): string => join(root, name);
export const read = (name: string): string => fs.readFileSync(at(name), 'utf8');
export const json = (name: string) => JSON.parse(read(name));

export function write(name: string, content: string | object): string {
  fs.mkdirSync(dirname(at(name)), { recursive: true });
  fs.writeFileSync(
    at(name),
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return at(name);
}

export function link(name: string, target: string): string {
  fs.mkdirSync(dirname(at(name)), { recursive: true });
  fs.rmSync(at(name), { force: true });
  fs.symlinkSync(target, at(name));
  return at(name);
}

/** Every file under the home, with its bytes. */
export function files(): Record<string, string> {
  const found = fs.readdirSync(at('home'), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const names = found.map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll('\\', '/'));
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(at(name), 'latin1')]));
}

const places = (target: string) => placesOf(requireTarget(target), env);
export const planFor = (target: string, options = {}) => planInstall(places(target), { launch, ...options });
export const install = (target: string, options = {}) => applyPlan(planFor(target, options));
export const uninstall = (target: string) => applyPlan(planUninstall(places(target)));
export const faults = () =>
  inspectWiring(env).flatMap(({ piece, faults }) => faults.map(({ code }) => `${piece}: ${code}`));
