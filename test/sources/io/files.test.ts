import { expect, test } from 'vitest';
import type { Found } from '../../../pipeline/ports.js';
import { ReadReport } from '../../../pipeline/read-report.js';
import { withRootUnits } from '../../../sources/io/files.js';

const store = (root: string): Found => ({
  root,
  path: `${root}/store`,
  size: 0,
  state: '',
  read: () => [],
  async *parts() {
    yield { name: 'one', state: '', read: () => [] };
  },
});

test("damage to a root's shared file is reported once, and puts the projects of that root's units and parts in doubt", async () => {
  const damaged = new ReadReport();
  damaged.damage('/a/index', 1, 'bad-json', 'cut');
  const discovered = Object.entries({ '/a': damaged, '/b': new ReadReport() });
  const readings: [string, number, boolean][] = [];
  const note = (name: string, { read }: Pick<Found, 'read'>): void => {
    const report = new ReadReport();
    read(report);
    readings.push([name, report.problems.length, report.projectUnread]);
  };
  for (const unit of withRootUnits(discovered, [store('/a'), store('/b')])) {
    note(unit.path, unit);
    for await (const part of unit.parts?.(new ReadReport()) ?? []) note(part.name, part);
  }
  expect(readings).toEqual([
    ['/a', 1, false],
    ['/b', 0, false],
    ['/a/store', 0, true],
    ['one', 0, true],
    ['/b/store', 0, false],
    ['one', 0, false],
  ]);
});
