import { expect, test } from 'vitest';
import { checkupLines } from '../../../cli/terminal/upkeep/checkup.js';
import * as s from '../../../fixtures/stores.js';
import { diagnose } from '../../../library/checks/doctor.js';
import { newWorld } from '../../support/world.js';

test('doctor names the folders that are gone, in a few lines, with a likely new place', async () => {
  const world = newWorld();
  const [old, now] = [world.path('old/shop'), world.path('new/shop')];
  world.write('new/shop/README.md', '');
  const deleted = Array.from({ length: 8 }, (_, n) => world.path(`deleted/${n}`));
  const folders = [old, now, `${now}-junie-wt-01`, ...deleted];
  for (const n of folders.keys()) world.junie(`s${n}`, [s.prompt('p', `task ${n}`)]);
  world.write('junie/index.jsonl', s.jsonl(folders.map((folder, n) => s.indexRow(`s${n}`, folder))));
  await world.run();
  const check = () =>
    diagnose({ db: world.db, config: world.config, junieRoots: [world.path('junie')] }, (rest) => rest);

  const diagnosis = await check();
  expect(diagnosis.faults).toEqual([]);
  expect(diagnosis.missing_folders).toEqual([
    { path: old, sessions: 1, likely_path: now },
    ...deleted.map((path) => ({ path, sessions: 1, likely_path: null })),
  ]);
  const printed = checkupLines({ ...diagnosis, ok: true, wiring: [] }).join('\n');
  expect(printed).toContain(`"projectAliases": { "${old}": "${now}" }`);
  expect(printed).toContain('and 4 more');

  world.configure({ projectAliases: { [old]: now } });
  expect((await check()).missing_folders.map(({ path }) => path)).toEqual(deleted);
});
