// The person's own npm fetches the packages, so their registry, proxy and login apply. Nothing in a package runs before
// its hash has been checked, and no install script ever does.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { systemCode, UserError } from '../../../pipeline/errors.js';
import { hashOfFile } from '../../../search/meaning/model-state.js';
import type { Pins } from './pins.js';
import { failureOf } from './program.js';

export const RUNTIME_FOLDER = 'node_modules';

const PACK = ['pack', '--ignore-scripts', '--pack-destination=.', '--dry-run=false', '--loglevel=error'];

const thisPlatform = (): string => `${process.platform}/${process.arch}`;

export function requirePlatform({ platforms }: Pins): void {
  if (platforms.includes(thisPlatform())) return;
  throw new UserError(
    `The model's runtime is not made for ${thisPlatform()}, only for ${platforms.join(', ')}. Search by words works as before.`,
  );
}

export async function requireNpm(scratch: string, signal: AbortSignal): Promise<void> {
  const failure = await npm(['--version'], scratch, signal);
  if (failure !== null)
    throw new UserError(`npm is needed to fetch the model's runtime, and does not start:\n${failure}`);
}

/** Unpacks this platform's part of the packages into `folder`. The tarballs go to `scratch`. */
export async function fetchRuntime(
  { packages }: Pins,
  scratch: string,
  folder: string,
  signal: AbortSignal,
): Promise<void> {
  // Without it, npm would take the settings of some project in a folder above.
  writeFileSync(join(scratch, 'package.json'), '{}');
  const failure = await npm([...PACK, ...packages.map(({ name, version }) => `${name}@${version}`)], scratch, signal);
  if (failure !== null) throw new UserError(`npm could not fetch the model's runtime:\n${failure}`);
  for (const { name, version, sha512, keep } of packages) {
    const file = join(scratch, `${name.replace('@', '').replace('/', '-')}-${version}.tgz`);
    if (hashOfFile(file, 'sha512', 'base64') !== sha512) {
      throw new UserError(
        `The ${name}@${version} that npm fetched does not have the pinned hash. Check npm's registry.`,
      );
    }
    const cwd = join(folder, RUNTIME_FOLDER, name);
    mkdirSync(cwd, { recursive: true });
    const filter = (path: string): boolean =>
      keep.test(path.replace(/^package\//, '')) || path.startsWith(`package/bin/napi-v6/${thisPlatform()}/`);
    await extract({ file, cwd, filter, strip: 1, strict: true, preserveOwner: false });
    signal.throwIfAborted();
  }
}

async function npm(args: readonly string[], cwd: string, signal: AbortSignal): Promise<string | null> {
  const words = [...args, '--update-notifier=false'];
  try {
    // On Windows npm is a script for `cmd`. The words are all ours, and need no quotes.
    return await (process.platform === 'win32'
      ? failureOf(['npm', ...words].join(' '), [], { cwd, signal, shell: true })
      : failureOf('npm', words, { cwd, signal }));
  } catch (error) {
    if (!systemCode(error)) throw error;
    return systemCode(error) === 'ENOENT' ? 'It is not on the PATH. It comes with Node.' : `${systemCode(error)}`;
  }
}
