import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { diagnose } from '../../../library/checks/doctor.js';
import { forgetIn, say, storedIds } from '../../support/archive-probes.js';
import { BIN, newWorld, type World } from '../../support/world.js';

const HEADERS = 3 * 4096;
const noise = (n: number): string => createHash('shake256', { outputLength: 50_000 }).update(`${n}`).digest('hex');
const doctor = (world: World) =>
  diagnose({ db: world.db, config: world.config, junieRoots: [world.path('junie')] }, (rest) => `deja_etl ${rest}`);

async function flipByteIn(world: World, blockQuery: string): Promise<void> {
  const [[block, size]] = (await world.rows(`SELECT (${blockQuery}), block_size FROM pragma_database_size()`)) as [
    [number, number],
  ];
  const bytes = readFileSync(world.db);
  const at = HEADERS + block * size + 100;
  bytes.writeUInt8(bytes.readUInt8(at) ^ 0xff, at);
  chmodSync(world.db, 0o600);
  writeFileSync(world.db, bytes);
  chmodSync(world.db, 0o400);
}

test('doctor finds a damaged block of text, and its advice saves every other session and the tombstones', async () => {
  const world = newWorld();
  // Enough steps that the next session's lie in another row group.
  const filler = Array.from({ length: 2100 }, (_, n) => s.live(s.markdown(`m${n}`, 'filler')));
  const outputs = Array.from({ length: 10 }, (_, n) => s.live(s.terminal(`t${n}`, 'xxd', { output: noise(n) })));
  world.junie('a-hurt', [...outputs, ...filler]);
  say(world, 'b-whole', 'only in the archive');
  say(world, 'c-forgotten', 'private');
  await world.run();
  await forgetIn(world, 'junie:c-forgotten');
  for (const id of ['a-hurt', 'b-whole']) world.remove(`junie/${id}`);
  expect((await doctor(world)).faults).toEqual([]);

  await flipByteIn(
    world,
    `SELECT additional_block_ids[3] FROM pragma_storage_info('_etl.steps')
     WHERE column_name = 'output' AND len(additional_block_ids) > 3 LIMIT 1`,
  );
  const [fault] = (await doctor(world)).faults;
  expect(fault).toMatchObject({
    code: 'damaged-archive',
    problem: expect.stringMatching(/Of its 2 sessions, 1 cannot be read: junie:a-hurt\./),
  });

  expect(await world.call(['show', 'a-hurt'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^The archive is damaged.*doctor/),
  });

  const script = `deja_etl() { "$NODE" "$BIN" "$@"; echo "exit $?"; }\n${fault?.remedy.split('\n').slice(1).join('\n')}`;
  const env = { ...world.env, NODE: process.execPath, BIN };
  expect(execFileSync('sh', ['-c', script], { env, encoding: 'utf8', stdio: 'pipe' })).toContain('exit 3');
  expect(await storedIds(world)).toEqual(['junie:b-whole']);
  expect((await doctor(world)).faults).toEqual([]);
});
