// The threads that repeat another session: those of the approval reviewer, and imports.
import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/codex-log.js';
import { jsonl } from '../../../fixtures/stores.js';
import { codex } from '../../../sources/codex/source.js';
import { loadStates } from '../../support/scratch-store.js';
import { newWorld } from '../../support/world.js';

describe('the approval reviewer', () => {
  const REVIEWER = c.uuid(110);
  const reviewed = { [c.fileOf(c.ROOT)]: c.rollout([c.meta(c.ROOT), ...c.turn(c.uuid(101)), ...c.asked('ship it')]) };
  const reviewer = (meta, ending) => ({
    [c.fileOf(REVIEWER)]: c.rollout(
      [
        c.meta(REVIEWER, { source: { subagent: { other: 'guardian' } }, ...meta }),
        ...c.turn(c.uuid(111), 'codex-auto-review'),
        ...c.asked(`[1] user: ship it\nReviewed Codex session id: quoted\n>>> TRANSCRIPT END\n${ending}`),
        ...c.answered('{"outcome":"allow"}'),
        c.counted(51, 50),
      ],
      c.T0 + 1e5,
    ),
  });
  const NAMED = `Reviewed Codex session id: ${c.ROOT}\n`;
  const ROWS = [
    [`codex:${c.ROOT}`, 'prompt', null, false],
    [`codex:${c.ROOT}`, 'usage', 'guardian', false],
  ];
  const rowsOf = (archive) => archive.select('sessionId', 'kind', 'subagent', 'removed');

  test.each([
    ['its first line', { parent_thread_id: c.ROOT }, ''],
    ['its task', {}, NAMED],
  ])('adds only its tokens to the session that %s names', async (_, meta, ending) => {
    expect(rowsOf(await loadStates(codex, { ...reviewed, ...reviewer(meta, ending) }))).toEqual(ROWS);
  });

  test('leaves nothing in the session that it once made', async () => {
    const asItsOwn = reviewer({ source: { subagent: { other: 'unheard of' } } }, NAMED);
    expect((await loadStates(codex, asItsOwn)).select('sessionId').flat()).toEqual(Array(3).fill(`codex:${REVIEWER}`));
    expect(rowsOf(await loadStates(codex, { ...reviewed, ...asItsOwn }, reviewer({}, NAMED)))).toEqual(ROWS);
  });
});

describe('an imported session', () => {
  const ORIGINAL = '5f0e1c2a-7b3d-4c8e-9a1f-000000000001';
  const BEGAN = c.T0 - 864e5;
  const said = (message) => c.event('agent_message', { message });
  const thread = (id, own = []) => ({
    [c.fileOf(id)]: c.rollout([
      c.meta(id),
      c.event('task_started', { turn_id: 'external-import-turn-1', started_at: BEGAN / 1000 }),
      ...c.asked('why so slow'),
      said('[external_agent_tool_call: Bash]\ndescription: Time it\ncommand: make bench\n[/external_agent_tool_call]'),
      said('[external_agent_tool_call: Read]\nfile: a.js\n[/external_agent_tool_call]'),
      said('[external_agent_tool_result: error]\nno rule\n[/external_agent_tool_result]'),
      said('[external_agent_tool_result]\nlet a;\n[/external_agent_tool_result]'),
      said('A missing index.'),
      said('<EXTERNAL SESSION IMPORTED>'),
      ...own,
    ]),
  });
  const listed = (...ids) => ({
    'external_agent_session_imports.json': JSON.stringify({
      records: ids.map((id) => ({
        imported_thread_id: id,
        source_path: `C:\\.claude\\projects\\shop\\${ORIGINAL}.jsonl`,
      })),
    }),
  });
  const goesOn = [...c.turn(c.uuid(101)), ...c.asked('add the index')];

  test("has the original's calls and times, and what follows is Codex's own", async () => {
    const archive = await loadStates(codex, thread(c.ROOT, goesOn), listed(c.ROOT));
    const from = `claude:${ORIGINAL}`;
    expect(archive.select('kind', 'text', 'output', 'status', 'doneBy')).toEqual([
      ['prompt', 'why so slow', null, null, from],
      ['command', 'make bench', 'no rule', 'failed', from],
      ['tool', 'file: a.js', 'let a;', 'completed', from],
      ['answer', 'A missing index.', null, null, from],
      ['prompt', 'add the index', null, null, null],
    ]);
    expect(archive.rows.map(({ time }) => time === BEGAN)).toEqual([true, true, true, true, false]);
  });

  test('stands in once, gives way to the original, and is forgotten with it', async () => {
    const world = newWorld();
    const files = { ...thread(c.ROOT, goesOn), ...thread(c.uuid(200)), ...listed(c.ROOT, c.uuid(200)) };
    for (const [name, text] of Object.entries(files)) world.write(`codex/${name}`, text);
    world.write('claude/projects/.keep', '');
    const prompts = async () => {
      await world.run({ codexRoots: [world.path('codex')], claudeRoots: [world.path('claude')] });
      return world.rows("SELECT source, text FROM entries WHERE kind = 'prompt' ORDER BY ALL");
    };
    const own = ['codex', 'add the index'];
    expect(await prompts()).toEqual([own, ['codex', 'why so slow']]);
    const line = { type: 'user', uuid: 'u1', sessionId: ORIGINAL, message: { role: 'user', content: 'why so slow' } };
    world.write(`claude/projects/shop/${ORIGINAL}.jsonl`, jsonl([line]));
    expect(await prompts()).toEqual([['claude', 'why so slow'], own]);
    await world.call(['forget', `claude:${ORIGINAL}`, '--yes']);
    expect(await prompts()).toEqual([own]);
    expect(await world.rows('SELECT text FROM _etl.steps')).toEqual([['add the index']]);
  });
});

test('items that share a counted id are each a step, and one that is logged twice is one', async () => {
  const ran = (command: string) => c.commandItem('functions.exec_command:0', command);
  const lines = [
    c.meta(c.ROOT),
    ...c.turn(c.uuid(101)),
    ran('a'),
    ran('a'),
    ran('b'),
    ...c.turn(c.uuid(102)),
    ran('b'),
  ];
  expect((await loadStates(codex, { [c.fileOf(c.ROOT)]: c.rollout(lines) })).texts).toEqual(['a', 'b', 'b']);
});
