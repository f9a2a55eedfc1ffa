// A title or a copy can carry a private session's text into another's vectors.
import { expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { embedArchive } from '../../../library/write/embed.js';
import { hashOf } from '../../../pipeline/hash.js';
import { parseFilter } from '../../../query/filter.js';
import { search } from '../../../query/search.js';
import { borrowersFrom } from '../../../query/sessions/borrowers.js';
import { meaningOf } from '../../../search/meaning/meaning.js';
import { quantized } from '../../../search/meaning/store/packing.js';
import { loadPassages } from '../../../search/meaning/store/read-vectors.js';
import { delegate, forgetIn, index, say } from '../../support/archive-probes.js';
import { bytesOnDisk, HashModel, hashVector, placesOf } from '../../support/vectors.js';
import { newWorld, type World } from '../../support/world.js';

const SECRET = 'buy the walrus of Zanzibar';
const TITLE = 'The purchase of a walrus';
const ASKED = 'ask the walrus for its price';
const OWN = 'feed the heron at dawn';
const DIARY = '/src/diary';

/** The diary has a session that was forked into the shop, and one that a chat delegated. */
async function embedded(): Promise<World> {
  const world = newWorld();
  const secret = c.user('a', SECRET);
  const fork = [
    { ...secret, forkedFrom: { sessionId: 'p' } },
    c.user('b', OWN),
    { type: 'custom-title', customTitle: TITLE },
  ];
  world.write(`claude/${c.PROJECT}/p.jsonl`, c.log('p', [secret], { cwd: DIARY }));
  world.write(`claude/${c.PROJECT}/f.jsonl`, c.log('f', fork));
  say(world, 'j', ASKED);
  delegate(world, 'chat', 'j', ASKED);
  index(world, { j: [DIARY] });
  await load(world);
  await embedArchive(world.db, new HashModel());
  return world;
}

const load = (world: World) => world.run({ claudeRoots: [world.path('claude')] });

/** What a query of no known word finds, which the model takes to mean this text. */
function foundByMeaning(world: World, text: string, withoutProjects: string[] = []): Promise<string[]> {
  return world.open(async (db) => {
    const model = { embed: async () => [hashVector(text)], knownShare: () => 1 };
    const openMeaning = async () => meaningOf(await loadPassages(db, 'hash'), model, expect.unreachable);
    const filter = { ...parseFilter(), withoutProjects, ...(await borrowersFrom(db, withoutProjects)) };
    return (await search(db, 'marmalade', filter, 10, { openMeaning })).hits.map((hit) => hit.session_id);
  });
}

test("noRecall hides a fork's title, its copies and a delegated chat from meaning", async () => {
  const world = await embedded();
  const found = async (hidden: string[]) => {
    const ids: string[][] = [];
    for (const text of [SECRET, TITLE, ASKED, OWN]) ids.push(await foundByMeaning(world, text, hidden));
    return ids;
  };
  expect(await found([])).toEqual([['claude:p'], ['claude:f'], ['junie:j'], ['claude:f']]);
  expect(await found([DIARY])).toEqual([[], [], [], ['claude:f']]);
});

test("erasing an excluded project erases its vectors, and that of its fork's title", async () => {
  const world = await embedded();
  const traces = () =>
    [SECRET, TITLE, ASKED]
      .flatMap((text) => [quantized(hashVector(text)), Buffer.from(hashOf(text), 'hex')])
      .map((bytes) => bytesOnDisk(world, bytes));
  world.configure({ exclude: [DIARY] });
  await load(world);
  expect(traces()).not.toContain(false);

  await forgetIn(world, 'claude:p', 'junie:j');
  expect(traces()).not.toContain(true);
  expect(await placesOf(world, OWN)).toEqual([expect.stringMatching(/^f#/)]);

  const [model, later] = [new HashModel(), 'sell the walrus again'];
  world.write(`claude/${c.PROJECT}/q.jsonl`, c.log('q', [c.user('q1', later)], { cwd: DIARY }));
  await load(world);
  await embedArchive(world.db, model);
  expect([model.texts, await foundByMeaning(world, TITLE)]).toEqual([[], []]);
});
