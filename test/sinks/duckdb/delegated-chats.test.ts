import { describe, expect, onTestFinished, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { openArchive } from '../../../library/archive/archive.js';
import { gapsOf } from '../../../pipeline/merge/delegation.js';
import { hits, index, tamper } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

const IDE = 'jetbrains/IDEA2026.1';
const TURNS = [
  ['find the walrus', 'It was in the pool.'],
  ['now feed the otter', 'The otter has eaten.'],
];

function worldWithChat(world = newWorld(), id = 'c', title = 'Zoo work') {
  const asked = TURNS.map(([prompt], n) => s.asked(`m${n}`, prompt));
  world.write(`${IDE}/workspace/${id}.xml`, s.workspace([s.chat(id, asked, { model: 'agent_junie', title })]));
  const events = TURNS.flatMap(([prompt, answer], n) => [
    s.taskPrompt(2 * n + 1, prompt),
    s.taskBlock(2 * n + 2, s.chunk(`a${n}`, answer)),
  ]);
  world.write(`${IDE}/aia-task-history/${id}.events`, s.taskLog(events));
  world.write(`${IDE}/aia-task-history/${id}.agentsession`, 'acp.registry.junie:one');
  return world;
}

const LOG = TURNS.flatMap(([prompt, answer], n) => [s.prompt(`p${n}`, prompt), s.live(s.result(`r${n}`, answer))]);
const said = (world) => world.rows('SELECT source, text FROM messages ORDER BY source, seq');

test("the agent's session takes the chat's IDE, and its title until it has one", async () => {
  const world = worldWithChat();
  world.junie('one', LOG);
  await world.run();
  expect(await world.rows('SELECT session_id, ide, title FROM sessions')).toEqual([
    ['junie:one', 'IDEA2026.1', 'Zoo work'],
  ]);
  expect(await world.run({ full: true })).toMatchObject({ run_id: null });
  index(world, { one: ['/src/zoo', 'Its own name'] });
  await world.run();
  expect(await world.rows('SELECT ide, title FROM sessions')).toEqual([['IDEA2026.1', 'Its own name']]);
});

test('chats that name one session settle alike, whether they arrive together or on different nights', async () => {
  const [together, apart] = [worldWithChat(), worldWithChat()];
  for (const world of [together, apart]) {
    world.junie('one', LOG);
    if (world === apart) await world.run();
    await worldWithChat(world, 'b', 'Other work').run();
  }
  const sessions = 'SELECT session_id, title FROM sessions';
  expect(await together.rows(sessions)).toEqual([['junie:one', 'Zoo work']]);
  expect(await apart.rows(sessions)).toEqual(await together.rows(sessions));
});

test("what the agent's log lacks stays findable in the chat, until the log has it", async () => {
  const world = worldWithChat();
  world.junie('one', LOG.slice(0, 2));
  await world.run();
  expect(await said(world)).toEqual([
    ...TURNS[1].map((text) => ['jetbrains', text]),
    ...TURNS[0].map((text) => ['junie', text]),
  ]);
  expect([await hits(world, 'otter'), await hits(world, 'walrus')]).toEqual([['jetbrains:c'], ['junie:one']]);

  world.junie('one', LOG.slice(0, 3));
  await world.run();
  expect((await said(world)).filter(([source]) => source === 'jetbrains')).toEqual([['jetbrains', TURNS[1][1]]]);

  world.junie('one', LOG);
  await world.run();
  expect(await said(world)).toEqual(TURNS.flat().map((text) => ['junie', text]));
});

test("a chat takes the project of its agent's session, so what hides the project hides both", async () => {
  const world = worldWithChat();
  world.configure({ projectAliases: { '/old/zoo': '/src/zoo' } });
  world.junie('one', LOG.slice(0, 2));
  await world.run();
  index(world, { one: ['/old/zoo'] });
  await world.run();
  expect(await world.rows('SELECT session_id, project_dir, project_root, project FROM sessions ORDER BY 1')).toEqual([
    ['jetbrains:c', '/old/zoo', '/src/zoo', 'zoo'],
    ['junie:one', '/old/zoo', '/src/zoo', 'zoo'],
  ]);
  expect(await world.run({ full: true })).toMatchObject({ run_id: null });

  // An archive that an earlier release left is mended for a reader too, before any run.
  await tamper(
    world,
    `UPDATE _etl.sessions SET project_dir = NULL, project_root = NULL, project = NULL,
       facts = json_merge_patch(facts, '{"projectDir": null}') WHERE source = 'jetbrains';
     DELETE FROM _etl.meta WHERE key = 'chats_version'`,
  );
  const archive = await openArchive(world.db);
  onTestFinished(archive.close);
  expect((await archive.search('otter', { project: '/src/zoo' })).total).toBe(1);
  expect((await archive.restrictedTo({ withoutProjects: ['zoo'] }).search('otter')).total).toBe(0);
});

describe('a chat with an agent that the person named', () => {
  const writeChat = (world, id = 'one') =>
    worldWithChat(world).write(`${IDE}/aia-task-history/c.agentsession`, `acp.claude-work:${id}`);
  const writeSession = (world) => world.junie('one', LOG);
  const ids = (world) => world.rows('SELECT session_id FROM _etl.sessions ORDER BY 1');

  test('counts once when its session is found, and follows the pointer to another', async () => {
    const world = newWorld();
    writeChat(world);
    await world.run();
    writeSession(world);
    await world.run();
    expect(await world.rows('SELECT session_id, ide FROM sessions')).toEqual([['junie:one', 'IDEA2026.1']]);
    expect(await world.run({ full: true })).toMatchObject({ run_id: null });
    writeChat(world, 'another');
    await world.run();
    expect(await world.rows('SELECT session_id FROM sessions ORDER BY 1')).toEqual([['jetbrains:c'], ['junie:one']]);
  });

  test.each([
    ['jetbrains:c', writeChat, writeSession],
    ['junie:one', writeSession, writeChat],
  ])('is forgotten with %s, also if the other half comes later', async (id, first, second) => {
    const world = newWorld();
    first(world);
    await world.run();
    expect((await world.call(['forget', id, '--yes'])).status).toBe(0);
    second(world);
    await world.run();
    expect(await ids(world)).toEqual([]);
  });

  test.each(['zoo', 'park'])(
    'is excluded with the project %s of either half, and comes back with it',
    async (project) => {
      const world = newWorld();
      writeChat(world);
      writeSession(world);
      index(world, { one: ['/src/zoo'] });
      world.write(
        `${IDE}/workspace/c.xml`,
        s.workspace(
          [s.chat('c', [s.asked('m0', TURNS[0][0])], { model: 'agent_acp.claude-work' })],
          s.projectView('/src/park'),
        ),
      );
      world.junie('open', [s.prompt('p', 'hello')]);
      world.configure({ exclude: [project] });
      await world.run();
      expect(await ids(world)).toEqual([['junie:open']]);
      world.configure({ exclude: [] });
      await world.run();
      expect(await ids(world)).toEqual([['jetbrains:c'], ['junie:one'], ['junie:open']]);
    },
  );
});

test('a prompt is known again with its attachments spelt out, by its answer, or as a slash command', () => {
  const messages = (...texts) => texts.map((text) => ({ kind: text.endsWith('.') ? 'answer' : 'prompt', text }));
  const agent = messages('look at [@Pool.kt](file:///src/Pool.kt) and fix it', 'Fixed.', 'Tested.');
  const chat = messages('look at @file:Pool.kt and fix it', 'Done.', 'test', 'Tested.', '/compact', 'ship it');
  expect(gapsOf(chat, agent)).toEqual(['nothing', 'nothing', 'nothing', 'all']);
  expect(gapsOf(messages('yes', 'yes'), messages('yes'))).toEqual(['nothing', 'all']);
});
