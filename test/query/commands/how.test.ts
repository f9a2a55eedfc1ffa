import { expect, test } from 'vitest';
import { readCommandLine } from '../../../pipeline/commands/command-line.js';
import { findCommands } from '../../../query/commands/how.js';
import { type Filter, parseFilter } from '../../../query/filter.js';
import { ran, useHistory } from '../../support/history.js';

const SCRIPT = "python3 - <<'END'\nprint('seed; ls')\nEND";

const history = useHistory({
  first: [
    'work',
    ran('./gradlew test', 1),
    ran('cd /src/shop && ./gradlew  test 2>&1 | tail -n 30'),
    ran('./gradlew loadTest'),
    ran('./gradlew broken', 1),
    ran('./gradlew broken | tail'),
    ran('./gradlew bootRun', null, '', { status: 'IN_PROGRESS' }),
    ...Array.from({ length: 4 }, () => ran('cat gradlew')),
    ran(SCRIPT),
    ran('make 100%_done', null, '', { status: 'FAILED' }),
    ran('make 100%_done', null),
  ],
  second: ['more', ran('./gradlew test'), ran('cd /src/shop/web && npm run migrate'), ran('tools/check')],
  third: [
    'ship',
    ran('just verify', 0, '', { details: 'Audit the licences' }),
    ran('cd /src/shop && just verify | tail'),
    ran('just verify', 1),
    ran('git commit -am "Audit licences"'),
    ran("cat > notes.md <<'END'\naudit the licences\nEND"),
    ran('tracker note 7 "we still have to audit all of the licences here"'),
    ...[11, 12, 13].map((n) => ran(`gh pr checkout ${n}`)),
    ran('gh pr list'),
  ],
  'client@/src/client': ['other', ran('cargo publish', 0, '', { details: 'Release the crate' })],
});

const how = (query: string, filter: Filter = parseFilter()) => findCommands(history.db, query, filter, 10);

test.each([
  ['gradlew', ['./gradlew test', './gradlew loadTest', 'cat gradlew']],
  ['GRADLEW load', ['./gradlew loadTest']],
  ['how do I run the migrations?', ['npm run migrate']],
  ['release', ['cargo publish']],
  ['seed', [SCRIPT]],
  ['%_', ['make 100%_done']],
  ['audit the licences', ['just verify']],
  ['gh pr', ['gh pr checkout 13', 'gh pr list', 'gh pr checkout 12', 'gh pr checkout 11']],
  ['shop', []],
  ['ols', []],
  ['gradlew absent', []],
])('how %s', async (query, expected) => {
  expect((await how(query)).map(({ command }) => command)).toEqual(expected);
});

test('spellings of one command count together, and name its last run', async () => {
  expect((await how('gradlew test'))[0]).toMatchObject({
    worked: 2,
    confirmed: 1,
    failed: 1,
    directory: null,
    session_id: 'junie:second',
    seq: 1,
  });
  expect(await how('migrate')).toMatchObject([{ directory: 'web' }]);
  expect(await how('make')).toMatchObject([{ worked: 1, confirmed: 0, failed: 1 }]);
});

test('runs that lack the words count too', async () => {
  expect(await how('audit')).toMatchObject([{ worked: 2, confirmed: 1, failed: 1, seq: 2 }]);
});

test('filters leave runs out', async () => {
  expect(await how('cargo', { ...parseFilter(), withoutProjects: ['client'] })).toEqual([]);
  expect(await how('migrate', { ...parseFilter(), withoutSessions: ['junie:second'] })).toEqual([]);
  expect(await how('loadTest', parseFilter({ since: '2026-09-04' }))).toEqual([]);
});

test.each([
  ['ls -la && git status; git --no-pager diff | head', [], false],
  ['sed -n 1,5p a.txt 2>/dev/null', [], false],
  ["sed -i 's/a|b/c;d/' a.txt", ['sed'], false],
  ["cat > a.txt <<'END'\nrm -rf x\nEND", ['cat'], false],
  ['cd "my app" && CI=1 sudo timeout 60 ./bin/test.sh || true', ['test.sh'], true],
  ['cd /d C:\\app && .\\gradlew.bat test', ['gradlew'], false],
  ['npm ci && \\\n  npm test && echo ok', ['npm', 'npm'], false],
  ['npm test; echo $?', ['npm'], true],
])('%j does %j', (line, programs, masked) => {
  const read = readCommandLine(line);
  expect([read.actions.map(([program]) => program), read.masked]).toEqual([programs, masked]);
});
