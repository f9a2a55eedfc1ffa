import { beforeAll, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { type Archive, openArchive } from '../../../library/archive/archive.js';
import { NotFoundError } from '../../../pipeline/errors.js';
import { brief, show } from '../../../recall/mcp/show.js';
import { useHistory } from '../../support/history.js';

const IDE = 'jetbrains/GoLand2026.1';

// Neither chat names a project. One only repeats its agent's session, and the other says more.
const { world } = useHistory({ 'a@/src/vault': ['plan the merger'], 'b@/src/vault': ['plan the merger'] }, (world) => {
  const asked = s.asked('m1', 'plan the merger');
  const chats = [
    s.chat('repeat', [asked], { model: 'agent_junie' }),
    s.chat('longer', [asked, s.asked('m2', 'buy walrus corp')], { model: 'agent_junie' }),
  ];
  world.write(`${IDE}/workspace/w.xml`, s.workspace(chats));
  world.write(`${IDE}/aia-task-history/repeat.agentsession`, 'acp.registry.junie:a');
  world.write(`${IDE}/aia-task-history/longer.agentsession`, 'acp.registry.junie:b');
});

let archive: Archive;
beforeAll(async () => {
  archive = await openArchive(world.db);
  return archive.close;
});

test.each([
  ['jetbrains:repeat', 'junie:a'],
  ['jetbrains:longer', null],
])("%s is kept from an agent with its session's project", async (id, twin_id) => {
  expect((await archive.show(id)).session).toMatchObject({ project: 'vault', twin_id });
  const restricted = archive.restrictedTo({ withoutProjects: ['vault'] });
  for (const mode of [show, brief]) await expect(mode(restricted, id, {})).rejects.toThrow(NotFoundError);
});
