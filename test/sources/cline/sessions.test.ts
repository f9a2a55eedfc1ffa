import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/cline-store.js';
import { cline } from '../../../sources/cline/source.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const read = (...messages) => loadStates(cline, c.session(messages.flat()));
const failed = (error, result = '') => ({ result, error, success: false });
const compaction = (generatedAt, summary, id = c.ID) => ({
  [`sessions/${id}/${id}.compaction.json`]: c.messagesFile([
    c.user('x', { kind: 'compaction_summary', summary, generatedAt }),
    c.asked('a copy'),
  ]),
});

describe('messages', () => {
  test("a prompt is the person's words, unwrapped", async () => {
    const archive = await read(
      c.asked('is a < b && </user_input> fine?\nyes'),
      c.user(
        '<mode_notice>plan</mode_notice>\n<user_input mode="plan"><mode_notice>plan</mode_notice>\nthink</user_input>',
      ),
      c.user('<user_command slash="review">Review the diff.</user_command>'),
      c.asked('see this\n\n<file_content path="/src/shop/a.js">\nlet a;\n</file_content>'),
      {
        role: 'user',
        content: [
          { type: 'image', data: 'AAAA' },
          { type: 'file', path: '/src/shop/b.js', content: 'let b;' },
        ],
      },
    );
    expect(archive.select('kind', 'text', 'path')).toEqual([
      ['prompt', 'is a < b && </user_input> fine?\nyes', null],
      ['prompt', 'think', null],
      ['prompt', '/review Review the diff.', null],
      ['prompt', 'see this', null],
      ['attachment', 'let a;', 'a.js'],
      ['prompt', '[image]', null],
      ['attachment', 'let b;', 'b.js'],
    ]);
  });

  test("the program's own are no prompts", async () => {
    const archive = await read(
      [{ userRunSpan: 0 }, { displayRole: 'status' }, { kind: 'recovery_notice' }, { kind: 'auto_compaction' }].map(
        (mark) => c.user('x', mark),
      ),
      c.asked('[TASK RESUMPTION] go on'),
      c.asked('The user approved switching to act mode. Go.'),
      c.asked('mine'),
    );
    expect(archive.texts).toEqual(['mine']);
  });

  test('thoughts, errors that look like answers, questions and results', async () => {
    const archive = await read(
      c.assistant({ type: 'thinking', thinking: 'hmm' }, { type: 'text', text: 'so' }),
      c.answered('No credit.', { metadata: { displayRole: 'error' } }),
      c.called('ask_question', { question: 'Which?', options: ['A', 'B'] }, 'A'),
      c.called('submit_and_exit', { summary: 'Done.' }, 'Submission recorded'),
    );
    expect(archive.select('kind', 'text', 'output')).toEqual([
      ['thought', 'hmm', null],
      ['answer', 'so', null],
      ['failure', 'No credit.', null],
      ['question', 'Which?', 'A\nB'],
      ['reply', 'A', null],
      ['result', 'Done.', null],
    ]);
  });

  test('a model call has the cache taken out of its input, and a cost only if one is logged', async () => {
    const metrics = { inputTokens: 100, outputTokens: 5, cacheReadTokens: 60, cacheWriteTokens: 30 };
    const archive = await read(
      { ...c.assistant(), metrics: { ...metrics, cost: 0.5 }, modelInfo: { id: 'm' } },
      { ...c.assistant(), metrics },
    );
    expect(archive.rows.map((row) => row.usage)).toMatchObject([
      { ...metrics, inputTokens: 10, model: 'm', costUsd: 0.5 },
      { model: 'default-model', costUsd: null },
    ]);
  });
});

describe('tools', () => {
  test('each command has its own outcome, although call ids repeat', async () => {
    const archive = await read(
      c.called('run_commands', { commands: ['a', 'b', 'c', 'd'] }, [
        c.ok('x [... output truncated: 9 chars ...] y'),
        failed('Command exited with code 2', '[Command exited with code 2]\nno'),
        failed('Timed out'),
        c.ok('[Command is still running]'),
      ]),
      c.called('run_commands', { commands: ['e', 'f'] }, '{"error":"Denied"}', { is_error: true }),
      c.use('run_commands', { commands: ['g'] }),
    );
    expect(archive.select('text', 'exitCode', 'status', 'output', 'truncated')).toEqual([
      ['a', 0, 'completed', 'x [... output truncated: 9 chars ...] y', true],
      ['b', 2, 'failed', 'no', false],
      ['c', null, 'failed', 'Timed out', false],
      ['d', null, 'running', '[Command is still running]', false],
      ['e', null, 'failed', 'Denied', false],
      ['f', null, 'failed', 'Denied', false],
      ['g', null, 'running', null, false],
    ]);
  });

  test.each(
    [
      'ls -l',
      ['ls -l'],
      { commands: 'ls -l' },
      { cmd: 'ls -l' },
      { command: 'ls', args: ['-l'] },
      { commands: [{ command: 'ls -l' }] },
    ].map((input) => [input]),
  )('a command may be given as %j', async (input) => {
    const archive = await read(c.called('run_commands', input, JSON.stringify([{ query: 'ls', ...c.ok('a') }])));
    expect(archive.select('text', 'output')).toEqual([['ls -l', 'a']]);
  });

  test.each(
    ['a', ['a'], { paths: ['a'] }, { file_paths: ['a'] }, { file_path: 'a' }, { files: [{ filePath: 'a' }] }].map(
      (input) => [input],
    ),
  )('a file may be given as %j', async (input) => {
    expect((await read(c.called('read_files', input, [c.ok('text')]))).select('kind', 'path')).toEqual([
      ['file_view', 'a'],
    ]);
  });

  test('a file that was read leaves only its path, and one that was not is a failed tool', async () => {
    const files = [{ path: '/src/shop/a', start_line: 1, end_line: 40 }, { path: '/src/shop/b' }];
    const archive = await read(c.called('read_files', { files }, [c.ok('whole file'), failed('ENOENT')]));
    expect(archive.select('kind', 'status', 'path', 'summary', 'output')).toEqual([
      ['file_view', 'completed', 'a', 'lines 1-40', null],
      ['tool', 'failed', null, null, 'ENOENT'],
    ]);
  });

  test('an edit counts only once it has succeeded', async () => {
    const editor = (input, result = c.ok('Edited')) =>
      c.called('editor', { path: '/src/shop/a', ...input }, JSON.stringify(result));
    const archive = await read(
      editor({ new_text: 'x\ny\n' }),
      editor({ old_text: 'x', new_text: 'z' }),
      editor({ insert_line: 1, new_text: 'w' }),
      editor({ old_text: 'q', new_text: 'z' }, failed('not found')),
      c.called(
        'apply_patch',
        { input: '*** Begin Patch\n*** Delete File: a\n*** End Patch' },
        JSON.stringify(c.ok('')),
      ),
      c.use('editor', { path: 'b', new_text: 'x' }),
    );
    expect(archive.select('tool', 'status', 'linesAdded', 'linesRemoved', 'diffFit')).toEqual([
      ['create', 'completed', 2, 0, 'exact'],
      ['modify', 'completed', 1, 1, 'loose'],
      ['modify', 'completed', 1, 0, 'loose'],
      ['editor', 'failed', null, null, null],
      ['delete', 'completed', null, null, null],
      ['editor', 'running', null, null, null],
    ]);
  });

  test('any other tool keeps what it answered, less images and our own recall', async () => {
    const answer = JSON.stringify({
      content: [
        { type: 'text', text: '7' },
        { type: 'image', data: 'AAAA' },
      ],
    });
    const archive = await read(
      c.called('depot__stock', {}, answer),
      c.called('deja__deja', {}, answer),
      c.called('team_status', {}, [{ name: 'Al' }]),
      c.called('search_codebase', {}, [c.ok('one'), c.ok('two')]),
    );
    expect(archive.select('output').flat()).toEqual(['7', null, 'name: Al', 'one\ntwo']);
  });
});

describe('a folder', () => {
  const main = [c.asked('go'), c.answered('done', { ts: c.T0 + 9000 })];

  test('holds sub-agents, placed by time and without their task, and keeps each compaction that it had', async () => {
    const agent = {
      [`sessions/${c.ID}/al__task1.messages.json`]: c.messagesFile([c.user('check'), c.answered('fine')], c.T0 + 1),
    };
    const archive = await loadStates(
      cline,
      { ...c.session(main), ...agent, ...compaction(c.T0 + 5000, 'first') },
      compaction(c.T0 + 9500, 'second'),
    );
    expect(archive.select('subagent', 'text')).toEqual([
      [null, 'go'],
      ['al', 'fine'],
      [null, 'first'],
      [null, 'done'],
      [null, 'second'],
    ]);
  });

  const LATER = `${c.T0 + 10_000}_later`;
  const copiedAt = new Date(c.T0 + 10_000).toISOString();
  test.each([
    ['fork', { fork: { forkedFromSessionId: c.ID, forkedAt: copiedAt } }, `cline:${c.ID}`, true],
    ['restored checkpoint', {}, undefined, false],
    ['import', { importedFrom: { tool: 'claude-code', sourceSessionId: 'x', importedAt: copiedAt } }, 'claude:x', true],
  ])('that is a %s shows which work it copied', async (_, metadata, forkedFrom, inherited) => {
    const archive = await loadStates(cline, {
      ...c.session(main),
      ...compaction(c.T0 + 9500, 'so far'),
      ...c.session([...main, { ...c.asked('go'), ts: c.T0 + 20_000 }], metadata, LATER),
      ...compaction(c.T0 + 9500, 'so far', LATER),
    });
    const origins = archive.select('origin').flat();
    expect(archive.rows.slice(3).map((row) => [origins.indexOf(row.origin), row.inherited])).toEqual([
      [0, inherited],
      [1, inherited],
      [2, inherited],
      [6, false],
    ]);
    const about = archive.about(`cline:${LATER}`);
    expect([about.forkedFrom, about.createdAt]).toEqual([forkedFrom, c.T0 + 10_000]);
  });

  test('of a later version is read, and reported', async () => {
    const archive = await loadStates(cline, { ...c.session(main), [`sessions/${c.ID}/${c.ID}.json`]: '{"version":2}' });
    expect([archive.texts, archive.damage]).toEqual([['go', 'done'], [`${c.ID}.json unknown-version`]]);
  });

  test.each(['.', 'data', 'data/sessions'])('is found from the root %s', async (root) => {
    const store = new ScratchStore(cline);
    store.write({
      'tasks/other.md': '',
      ...Object.fromEntries(Object.entries(c.session(main)).map(([name, text]) => [`data/${name}`, text])),
    });
    const archive = new MemoryArchive();
    await archive.run(cline, [store.path(root)]);
    expect(archive.texts).toEqual(['go', 'done']);
  });
});

test("the default roots follow Cline's variables, and take in each editor that has the extension", () => {
  const store = new ScratchStore(cline);
  const editors = ['.config/Cursor', '.vscode-server/data'].map(
    (data) => `${data}/User/globalStorage/saoudrizwan.claude-dev`,
  );
  store.write(Object.fromEntries([...editors, 'moved'].map((folder) => [`${folder}/x`, ''])));
  const roots = (variables) =>
    cline.defaultRoots({ home: store.root, accountHome: store.root, platform: 'linux', variables });
  expect(roots({})).toEqual(['.cline/data', ...editors].map((folder) => store.path(folder)));
  expect(roots({ CLINE_DIR: store.path('c') })[0]).toBe(store.path('c/data'));
  const moved = { CLINE_DATA_DIR: store.path('d'), CLINE_SESSION_DATA_DIR: store.path('moved') };
  expect(roots(moved).slice(0, 2)).toEqual(Object.values(moved));
});

test("an image is a prompt if it is all that the person sent, and not if it is a tool's", async () => {
  const image = { type: 'image', data: 'AAAA' };
  const sent = (...content: c.Json[]) => ({ role: 'user', content });
  const result = { type: 'tool_result', tool_use_id: 'call_0', content: 'shot' };
  const messages = [sent(image), sent({ type: 'text', text: 'see' }, image), c.use('camera', {}), sent(result, image)];
  const { rows } = await loadStates(cline, c.session(messages));
  expect(rows.filter(({ kind }) => kind === 'prompt').map(({ text }) => text)).toEqual(['[image]', 'see']);
});

test('a call has the seller that its message names', async () => {
  const served = { metrics: { inputTokens: 1 }, modelInfo: { id: 'm', provider: 'ollama' } };
  const { rows } = await loadStates(cline, c.session([c.answered('x', served)]));
  expect(rows[1]?.usage).toMatchObject({ model: 'm', seller: 'ollama', calls: 1 });
});
