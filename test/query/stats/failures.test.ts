import { expect, test } from 'vitest';
import { openArchive } from '../../../library/index.js';
import { ran, useHistory } from '../../support/history.js';

const history = useHistory({
  work: [
    'start the server',
    ran('make run', 1, 'Error: port 8080 is taken'),
    ran('npm start', 1, 'Error: port 3000 is taken'),
    ran('make run 2>&1', 1, 'Error: port 9090 is taken'),
    ran('cd /src/shop && make run 2>&1 | tail -5', 1, 'fatal: cannot open the keystore'),
    ran('make run 2>&1'),
    ran('make run-all'),
    ran('./probe', 1),
    ran('./probe 2>&1', 1),
  ],
});

test('failures are grouped by their error, or else by their command, whatever is done with its output', async () => {
  const archive = await openArchive(history.world.db);
  const [{ failingCommands }, errors] = [await archive.report({}), await archive.recurringErrors({})];
  await archive.close();
  expect(failingCommands).toMatchObject([
    { command: 'make run', other_commands: 1, error: 'Error: port 9090 is taken', failures: 3, runs: 5 },
    { command: './probe', other_commands: 0, error: null, failures: 2, runs: 2 },
    { command: 'make run', other_commands: 0, error: 'fatal: cannot open the keystore', failures: 1, runs: 4 },
  ]);
  expect(errors.map(({ command, failures }) => [command, failures])).toEqual([
    ['make run', 3],
    ['make run', 1],
  ]);
});
