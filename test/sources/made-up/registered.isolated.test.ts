import { expect, onTestFinished, test, vi } from 'vitest';
import { SOURCE_NAMES, SOURCES } from '../../../sources/registry.js';
import type { Source } from '../../../sources/source.js';
import { newWorld } from '../../support/world.js';
import { parrot } from './source.js';

// What its line in the registry would do. Nothing else knows of Parrot.
(SOURCES as Source[]).push(parrot);
(SOURCE_NAMES as string[]).push(parrot.name);
const { runProgram } = await import('../../../cli/program.js');

/** Runs the command in this process, whose registry has the source. */
async function stdoutOf(...args: string[]): Promise<string> {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await runProgram(args);
    expect(process.exitCode ?? 0, args.join(' ')).toBe(0);
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

test('a source made of one folder is read, searched and resumed, and shows in --help and doctor', async () => {
  const world = newWorld();
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['HOME', 'USERPROFILE', 'DEJA_ETL_DB']) vi.stubEnv(name, world.env[name]);
  for (const file of ['home/.parrot/a', 'flag/b', 'key/c', 'variable/d']) world.write(file, 'a cracker');

  expect(await stdoutOf('run', '--help')).toMatch(/--parrot-root <folder> +Parrot's perch/);
  expect(await stdoutOf('run')).toContain(`Parrot (parrot): 1 session from ${world.path('home/.parrot')}`);
  expect(await stdoutOf('doctor', '--config', world.config)).toMatch(/parrot: .*\n +1 note, .*\n +Parrot forgets/);
  expect(await stdoutOf('resume', 'parrot:a')).toBe("PARROT_MOOD='very loud' parrot again a\n");

  await stdoutOf('run', '--parrot-root', world.path('flag'));
  world.configure({ parrotRoots: [world.path('key')] });
  await stdoutOf('run', '--config', world.config);
  vi.stubEnv('DEJA_PARROT_ROOT', world.path('variable'));
  await stdoutOf('run');
  const { hits } = JSON.parse(await stdoutOf('search', 'cracker', '--source', 'parrot', '--json'));
  expect(hits.map(({ session_id }) => session_id).sort()).toEqual(['parrot:a', 'parrot:b', 'parrot:c', 'parrot:d']);
});
