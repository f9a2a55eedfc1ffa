import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { FILES, ownFolder } from '../../search/meaning/model-state.js';
import { index } from '../support/archive-probes.js';
import { startViewer } from '../support/viewer.js';
import { BIN, newWorld, World } from '../support/world.js';
import { MODELS } from './models.js';

const TALKS = {
  backup: ['The nightly backup fills the disk.', 'Old snapshots are deleted after a week.'],
  flaky: ['The payment test fails one time in ten.', 'Two threads raced for the same port.'],
  mail: ['Customers never get the confirmation email.', 'The SMTP password had expired, so nothing was sent.'],
  diary: ['Let me attach photos to my journal entries.', 'Each entry can hold several images.'],
  german: ['Warum ist die Anmeldung auf dem Handy so langsam?', 'Das Bild wird nicht mehr bei jedem Start geladen.'],
};
const STORAGE = 'running low on storage space';
const PICTURES = 'uploading pictures';

const world = new World();

beforeAll(async () => {
  for (const [id, [asked, answered]] of Object.entries(TALKS))
    world.junie(id, [s.prompt('p', asked), s.live(s.markdown('a', answered))]);
  index(world, { backup: ['/src/shop'], diary: ['/src/diary'] });
  world.configure({ modelsDir: MODELS, noRecall: ['/src/diary'] });
  await world.run();
});
afterAll(() => world.dispose());

async function found(...args: string[]): Promise<string[]> {
  const { hits } = JSON.parse((await world.call(['search', '--json', ...args])).stdout);
  return hits.map((hit) => `${hit.session_id.slice(6)} by ${hit.found_by}`);
}

test.each([
  [STORAGE, 'backup'],
  ['messages missing from inbox', 'mail'],
  [PICTURES, 'diary'],
])('"%s" finds the session that has none of its words', async (query, id) => {
  expect([await found(query), await found(query, '--no-meaning')]).toEqual([[`${id} by meaning`], []]);
});

test('a hit by meaning is shown with its passage, and the exit code says that no word matched', () => {
  const { status, stdout } = world.cli(['search', STORAGE]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/meaning\n {2}#0 prompt: The nightly backup fills/)]);
});

test.each(['violin sonata', 'medieval castles', 'qwxz plugh', 'Rezept mit Kirschen', 'рецепт пирога'])(
  '"%s" is near nothing',
  async (query) => {
    expect(await found(query)).toEqual([]);
  },
);

test('a slip, and a session in another language, are found as by words', async () => {
  for (const query of ['nigthly bakcup', 'Anmeldung langsam', 'warum war das Handy langsam'])
    expect(await found(query)).toEqual(await found(query, '--no-meaning'));
});

test('the viewer searches by meaning', async () => {
  const viewer = await startViewer(world, ['--no-update']);
  onTestFinished(viewer.stop);
  const path = `/api/search?q=${encodeURIComponent(STORAGE)}`;
  expect(await viewer.json(path)).toMatchObject({ meaning: true, hits: [{ session_id: 'junie:backup' }] });
  expect(await viewer.json(`${path}&meaning=false`)).toMatchObject({ meaning: false, hits: [] });
});

test('the MCP tool searches by meaning, outside noRecall', async () => {
  const client = new Client({ name: 'test', version: '1' });
  const env = world.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], env }));
  onTestFinished(() => client.close());
  const ask = async (input: s.Fields) => JSON.stringify(await client.callTool({ name: 'deja', arguments: input }));
  expect(await ask({ q: STORAGE })).toContain('junie:backup');
  expect(await ask({ q: STORAGE, meaning: false })).not.toContain('junie:backup');
  expect(await ask({ q: PICTURES })).not.toContain('junie:diary');
});

test('a hook that searches does not load the model', () => {
  const watched = newWorld();
  watched.copyArchive(world.db);
  watched.configure({ modelsDir: MODELS });
  watched.write(
    'list.cjs',
    "process.on('exit', () => require('node:fs').writeSync(2, Object.keys(require.cache).join()));",
  );
  watched.env.NODE_OPTIONS += ` --require ${JSON.stringify(watched.path('list.cjs'))}`;
  const prompt = 'the nightly backup fills the disk with old snapshots';
  const hook = watched.cli(['hook-prompt'], JSON.stringify({ session_id: 'new', project_path: '/src/shop', prompt }));
  expect(hook.stdout).toContain('junie:backup');
  expect([hook, watched.cli(['search', prompt])].map(({ stderr }) => stderr.includes('onnxruntime'))).toEqual([
    false,
    true,
  ]);
});

test('a model that has its size but does not load leaves the words, and one line', () => {
  const damaged = newWorld();
  damaged.copyArchive(world.db);
  damaged.env.DEJA_ETL_MODELS = damaged.path('models');
  const folder = ownFolder(damaged.path('models'));
  cpSync(ownFolder(MODELS), folder, { recursive: true });
  writeFileSync(`${folder}/${FILES.preparedModel}`, readFileSync(`${folder}/${FILES.preparedModel}`).fill(7));
  const { status, stdout, stderr } = damaged.cli(['search', 'backup', '--json']);
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { meaning: false, hits: [{ session_id: 'junie:backup' }] }]);
  expect(stderr).toMatch(/^.*`deja-etl install meaning`.*\n$/);
});
