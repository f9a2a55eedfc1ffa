import { expect, test } from 'vitest';
import { mergeFacts } from '../../../pipeline/merge/merge.js';
import { withFolders } from '../../../pipeline/projects/folders.js';
import { joinNamesakes } from '../../../pipeline/projects/namesakes.js';
import { ProjectFinder } from '../../../pipeline/projects/project-finder.js';
import { claims } from '../../../sources/decoders/claim.js';

test.each([
  ['diary', '/src/diary/notes/2026', true],
  ['Diary', 'C:\\src\\DIARY\\notes', true],
  ['diary', '/src/shop/../diary', true],
  ['diary', '/src/diary/../shop', false],
  ['diary', '/src/diary-tools/notes', false],
  ['diary', '/home/ann/.codex/worktrees/1f/diary/notes', true],
  ['diary', '/src/diary.worktrees/fix/notes', true],
  ['ann', '/home/ann/src/shop', false],
  ['ann', '/home/ann', true],
  ['ann', '/home/ann/src/ann/notes', true],
  ['C:\\work\\diary', '\\\\?\\c:\\Work\\diary\\notes', true],
  ['\\\\?\\C:\\work\\diary', 'C:/work/diary', true],
  ['C:\\work\\diary', '\\\\.\\C:\\work\\diary', true],
  ['\\\\nas\\work\\diary', '\\\\?\\UNC\\nas\\work\\diary\\notes', true],
  ['C:\\src\\diary', '\\\\?\\C:\\Users\\ann\\worktrees\\diary\\fix', true],
  ['C:\\work\\diary', '/mnt/c/work/diary', true],
  ['C:\\work\\diary', '/mnt/d/work/diary', false],
  ['/home/ann/diary', '\\\\wsl.localhost\\Ubuntu\\home\\ann\\diary', true],
  ['/', '/src/shop', true],
])('whether the entry %s covers %s: %s', (entry, dir, covered) => {
  const finder = new ProjectFinder([]);
  expect(finder.entriesFor(finder.projectIn(dir), [entry])).toEqual(covered ? [entry] : []);
});

test('a name covers the removed worktrees of the projects in its folder', () => {
  const finder = new ProjectFinder([]);
  finder.noteIfExcluded(finder.projectIn('/src/clients/acme'), ['clients']);
  const entriesFor = (name) =>
    finder.entriesFor(finder.projectIn(`/home/ann/.codex/worktrees/1f/${name}`), ['clients']);
  expect(['acme', 'src', 'shop'].map(entriesFor)).toEqual([['clients'], [], []]);
});

test('the folders of a session add up alike in either order', () => {
  const log = withFolders(claims([1], { projectDir: '/src/shop' }), ['/src/b', null, '/src/shop']);
  const helper = claims([0], { projectDir: '/src/a' });
  for (const facts of [mergeFacts(log, helper), mergeFacts(helper, log)])
    expect([facts.projectDir?.value, facts.otherFolders?.value]).toEqual(['/src/shop', ['/src/a', '/src/b']]);
});

test('worktrees with a stand-in each are one project', () => {
  const finder = new ProjectFinder([]);
  const projects = ['b', 'a', 'c'].map((id) => finder.projectIn(`/opt/JetBrains/Air/agents/${id}/task/shop`));
  expect(new Set(projects.map(joinNamesakes(projects)))).toEqual(new Set(['/opt/JetBrains/Air/agents/a/shop']));
});
