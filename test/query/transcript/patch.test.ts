import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { openArchive } from '../../../library/index.js';
import { parseHunks } from '../../../pipeline/text/hunks.js';
import { WorkTree } from '../../../query/transcript/patch/work-tree.js';
import { Database } from '../../../sinks/duckdb/engine.js';
import { newWorld } from '../../support/world.js';

const PATHS = ['a.txt', 'src/my notes.md', 'src/ü "q"\t$x.kt', ' b/ edge '];
const numbered = (count) => Array.from({ length: count }, (_, n) => `line ${n}\n`).join('');
const moved = (from, to, before, after) => ({ ...s.change(from, before, after), afterRelativePath: to });

// Few different lines, so that a hunk would also fit in the wrong place. Some look like the lines of a diff.
const line = fc.constantFrom('a', 'a', 'b', '', '\tc ', '-- d', '@@ e', '\\ f', 'ж');
const lines = fc.oneof(fc.array(line, { maxLength: 3 }), fc.array(line, { minLength: 15, maxLength: 40 }));
const step = fc.record({
  action: fc.constantFrom('change', 'change', 'change', 'change', 'delete', 'move', 'move and change'),
  path: fc.constantFrom(...PATHS),
  target: fc.constantFrom(...PATHS),
  splices: fc.array(fc.tuple(fc.nat(40), fc.nat(3), fc.array(line, { maxLength: 3 })), { minLength: 1, maxLength: 3 }),
  ended: fc.constantFrom(true, true, true, false),
});
const history = fc.record({
  start: fc.dictionary(fc.constantFrom(...PATHS), lines, { noNullPrototype: true }),
  steps: fc.array(step, { minLength: 1, maxLength: 14, size: 'max' }),
  ending: fc.constantFrom('\n', '\n', '\r\n'),
});

/** Plays a history on files in memory, and logs each step as Junie does. */
function play({ start, steps, ending }) {
  const textOf = (rows, ended) => rows.join(ending) + (ended && rows.length > 0 ? ending : '');
  const before = Object.fromEntries(Object.entries(start).map(([path, rows]) => [path, textOf(rows, true)]));
  const after = { ...before };
  const changes = steps.map(({ action, path, target, splices, ended }) => {
    const old = after[path] ?? null;
    const rows = old ? old.replace(/\r?\n$/, '').split(ending) : [];
    for (const [at, count, added] of splices) rows.splice(at % (rows.length + 1), count, ...added);
    const text = action === 'move' && old !== null ? old : textOf(rows, ended);
    const to = old !== null && action.startsWith('move') && !(target in after) ? target : path;
    delete after[path];
    if (old !== null && action === 'delete') return s.change(path, old, null);
    after[to] = text;
    return moved(path, to, old, text);
  });
  return { before, after, changes };
}

function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

/** Applies each `work/N.patch` in `work/N`. One shell starts every git, which Node takes far longer to do. */
function gitApplyAll(world, flag = '') {
  const env = { ...world.env, GIT_CONFIG_NOSYSTEM: '1', GIT_CEILING_DIRECTORIES: world.dir };
  const apply = `git -C "\${name%.patch}" apply --whitespace=nowarn ${flag} <"$name" || { cat "$name" >&2; exit 1; }`;
  execFileSync('sh', ['-c', `for name in *.patch; do ${apply}; done`], { cwd: world.path('work'), env });
}

async function load(world, sessions) {
  const ids = Object.keys(sessions);
  world.write('junie/index.jsonl', s.jsonl(ids.map((id) => s.indexRow(id, '/src/shop'))));
  for (const id of ids) {
    const blocks = sessions[id].map((edit, n) => s.live(edit.kind ? edit : s.changed(`${id}-${n}`, edit)));
    world.junie(id, [s.prompt(id, 'go'), ...blocks]);
  }
  await world.run();
}

async function patchOf(edits, options = {}, world = newWorld()) {
  if (edits) await load(world, { one: edits });
  const archive = await openArchive(world.db);
  const result = await archive.patch('one', options).finally(archive.close);
  return { ...result, reasons: result.left_out.map(({ seq, reason }) => `#${seq} ${reason}`) };
}

test.skipIf(process.platform === 'win32')('git redoes and undoes any history of edits', async () => {
  const world = newWorld();
  const histories = fc.sample(history, { seed: 13, numRuns: 60 }).map(play);
  await load(world, Object.fromEntries(histories.map(({ changes }, n) => [`s${n}x`, changes])));
  const archive = await openArchive(world.db);
  for (const [n, { before }] of histories.entries()) {
    const { patch, left_out } = await archive.patch(`junie:s${n}x`);
    expect(left_out, `history ${n}`).toEqual([]);
    mkdirSync(world.path(`work/${n}`), { recursive: true });
    for (const [path, text] of Object.entries(before)) world.write(`work/${n}/${path}`, text);
    if (patch !== '') world.write(`work/${n}.patch`, patch);
  }
  await archive.close();
  const folders = () => histories.map((_, n) => filesIn(world.path(`work/${n}`)));
  gitApplyAll(world);
  expect(folders()).toEqual(histories.map(({ after }) => after));
  gitApplyAll(world, '-R');
  expect(folders()).toEqual(histories.map(({ before }) => before));
});

test('edits that cancel out leave nothing', async () => {
  const [text, other] = [numbered(20), numbered(20).replace('line 9', 'nine')];
  const edits = [
    s.change('a', text, other),
    s.change('a', other, text),
    s.change('b', null, 'x'),
    s.change('b', 'x', null),
  ];
  expect(await patchOf(edits)).toMatchObject({ patch: '', edits: 4, left_out: [] });
});

test('each edit that cannot be exact is left out, with its reason', async () => {
  const { patch, reasons } = await patchOf([
    s.change('.env', 'A=1\n', `A=1\nGITHUB_TOKEN=ghp_${'a1B2c3'.repeat(6)}\n`),
    s.change('.env', 'A=1\n', 'A=2\n'),
    s.change('big', null, 'word word\n'.repeat(120_000)),
    { afterRelativePath: 'logo.png', afterContent: { kind: 'BinaryFileContent' } },
    s.change('mixed', 'a\r\nb\n', 'a\r\nc\n'),
    s.change('/etc/hosts', 'a\n', 'b\n'),
    s.change('../other', 'a\n', 'b\n'),
    { ...s.changed('failed', s.change('kept', 'a\n', 'x\n')), status: 'FAILED' },
    s.change('kept', 'a\n', 'b\n'),
    s.change('kept', 'by hand\n', 'c\n'),
  ]);
  expect(reasons).toEqual([
    '#1 a secret in it was redacted',
    '#2 it follows #1, which is left out',
    '#3 it was cut to 1 MiB',
    '#4 the file is binary, or the log does not have its text',
    '#5 the log does not have its exact lines',
    "#6 the file is outside the session's folder",
    "#7 the file is outside the session's folder",
    '#8 it failed',
    '#10 the file was changed in a way that the session did not log',
  ]);
  expect(patch).toBe('diff --git a/kept b/kept\n--- a/kept\n+++ b/kept\n@@ -1,1 +1,1 @@\n-a\n+b\n');
});

test("an agent's own plan is no part of the change, unless it lies in the project", async () => {
  const { patch, reasons } = await patchOf([
    s.change('/home/ann/.claude/plans/quiet-fox.md', null, 'plan\n'),
    s.change('/home/ann/.claude/projects/-src-shop/memory/MEMORY.md', null, 'note\n'),
    s.change('/home/ann/.claude/settings.json', 'a\n', 'b\n'),
    s.change('.claude/plans/ours.md', null, 'plan\n'),
  ]);
  expect(reasons).toEqual(["#3 the file is outside the session's folder"]);
  expect(patch.match(/^\+\+\+ .*/gm)).toEqual(['+++ b/.claude/plans/ours.md']);
});

test('a path selects a file under all its names, and `from` starts later', async () => {
  const world = newWorld();
  const edits = [s.change('src/old', 'a\n', 'b\n'), moved('src/old', 'lib/new', 'b\n', 'c\n'), s.change('x', null, '')];
  const renamed = await patchOf(edits, { path: './lib' }, world);
  expect(renamed.patch).toMatch(/^diff --git a\/src\/old b\/lib\/new\nrename from .*\n-a\n\+c\n$/s);
  expect(await patchOf(null, { path: 'nowhere' }, world)).toMatchObject({ patch: '', edits: 0 });
  expect((await patchOf(null, { from: 2, limit: 1 }, world)).patch).toMatch(/\n-b\n\+c\n$/);
});

test('an edit that was archived without its line endings is named', async () => {
  const world = newWorld();
  await load(world, { one: [s.change('a', 'a\n', 'b\n')] });
  const db = await Database.open(world.db);
  await db.run('UPDATE _etl.steps SET diff_fit = NULL').finally(() => db.close());
  expect(await patchOf(null, {}, world)).toMatchObject({ edits: 1, line_endings_unknown: ['a'] });
});

test('an edit that was refused is left out, and hides no later one', async () => {
  const world = newWorld();
  await load(world, { one: [s.change('a', 'a\n', 'b\n'), s.change('a', 'a\n', 'c\n')] });
  const db = await Database.open(world.db);
  await db.run("UPDATE _etl.steps SET status = 'refused' WHERE seq = 1").finally(() => db.close());
  expect(await patchOf(null, {}, world)).toMatchObject({ edits: 1, reasons: ['#1 it was refused'] });
});

describe('what the log leaves unsaid is filled in where the whole text is known', () => {
  const edit = (tree, change, diff) => tree.apply({ change, path: 'f', oldPath: 'f', hunks: parseHunks(diff, '\n') });
  const created = () => {
    const tree = new WorkTree();
    edit(tree, 'create', '@@ -0,0 +1,4 @@\n+a\n+b\n+a\n+c\n');
    return tree;
  };

  test('a hunk without numbers, if it fits in one place', () => {
    const tree = created();
    expect(edit(tree, 'modify', '@@\n-a\n+x\n')).toMatch('exact lines');
    expect(edit(tree, 'modify', '@@ fun main\n b\n-a\n+x\n')).toBeNull();
    expect(tree.patch()).toMatch(/\n\+a\n\+b\n\+x\n\+c\n$/);
    expect(edit(new WorkTree(), 'modify', '@@\n b\n-a\n+x\n')).toMatch('exact lines');
  });

  test('a removal without its text', () => {
    const tree = created();
    expect([edit(tree, 'delete', ''), tree.patch()]).toEqual([null, '']);
    expect(edit(new WorkTree(), 'delete', '')).toMatch('the text that it removed');
  });
});
