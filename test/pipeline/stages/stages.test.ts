import { describe, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { hashOf } from '../../../pipeline/hash.js';
import { projectPath } from '../../../pipeline/paths/logged-paths.js';
import { planRun } from '../../../pipeline/plan.js';
import { inProjects } from '../../../pipeline/projects/projects.js';
import { type LoadOptions, loadUnits, type Progress } from '../../../pipeline/run.js';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { MAX_FIELD_BYTES } from '../../../pipeline/stages/cap.js';
import { withoutHookContext } from '../../../pipeline/text/hook-context.js';
import { junie } from '../../../sources/junie/source.js';
import { jetbrains } from '../../../sources/registry.js';
import { MemoryArchive, plainProjects } from '../../support/memory-archive.js';
import { type Files, loadStates, ScratchStore } from '../../support/scratch-store.js';

const logOf = (...blocks: s.LogEvent[]): Files => ({
  'one/events.jsonl': s.junieLog(blocks.map((block) => s.live(block))),
});
const read = (...blocks: s.LogEvent[]): Promise<MemoryArchive> => loadStates(junie, logOf(...blocks));
const hook = (text: string): string => `<additional_context>${text}</additional_context>`;
const TOKEN = `ghp_${'x7Kq'.repeat(9)}`;

describe('dropRecalled', () => {
  const outputOf = async (toolName: string) =>
    (await read({ kind: 'McpBlockUpdatedEvent', stepId: 'a', toolName, input: 'pool', output: 'Old work' })).select(
      'text',
      'output',
    );

  test.each(['deja/deja', 'deja.deja', 'deja_deja', 'deja-deja', 'deja__deja', 'mcp_deja_deja', 'mcp__deja__deja'])(
    'keeps the call of %s and drops its answer',
    async (name) => expect(await outputOf(name)).toEqual([['pool', null]]),
  );

  test.each(['deja/deja-vu', 'deja_dejavu', 'other/deja', 'mydeja/deja'])('leaves %s alone', async (name) =>
    expect(await outputOf(name)).toEqual([['pool', 'Old work']]),
  );
});

describe('keys', () => {
  test('never change, since archives hold them', async () => {
    const events = [s.prompt('p', 'go'), s.live(s.usage('m', 1, 2, 3)), s.live(s.viewed('a', 'f', 'g'))];
    const fromJunie = await loadStates(junie, {
      'one/events.jsonl': s.junieLog(events),
      'one/state.json': s.stateFile('task'),
    });
    const turn = (id: number): s.Fields[] => [s.taskPrompt(id, 'go'), s.taskBlock(id + 1, s.chunk('1', 'ok'))];
    const fromIde = await loadStates(jetbrains, {
      'Ide/workspace/w.xml': s.workspace([s.chat('c', [s.asked('m', 'hi')])]),
      'Ide/aia-task-history/d.events': s.taskLog([...turn(1), ...turn(3)]),
    });
    expect([...fromJunie.rows, ...fromIde.rows].map(({ key, kind }) => `${key} ${kind}`)).toMatchInlineSnapshot(`
      [
        "520d060fb50d9fd75ae7 prompt",
        "d6b1f7adc789e4d17778 usage",
        "b40677f6b446f82ee157 file_view",
        "70b0490abc30e81e6c91 file_view",
        "0db3dbc1007649776a5c prompt",
        "f239a873959a54c4b84a prompt",
        "a26b7a16fe1dea204358 prompt",
        "c341b70567cd928d4549 answer",
        "debb9de9cc42405c667d prompt",
        "f868ebc03821bfbe6a68 answer",
      ]
    `);
  });

  test('tell lists apart, and take a text and its well-formed twin as one', () => {
    expect(hashOf('ab', 'c')).not.toBe(hashOf('a', 'bc'));
    expect(hashOf('a\ud83d')).toBe(hashOf('a\ufffd'));
  });
});

describe('strip', () => {
  test.each([
    [`${hook('a')}\n ${hook('b\nc')}\n\nfix it`, 'fix it'],
    [`${hook('a')}\n    indented`, '    indented'],
    [`${hook('a')} what is ${hook('b')}?`, `what is ${hook('b')}?`],
    [' <additional_context>never closed', ' <additional_context>never closed'],
    [hook('all'), ''],
  ])('%j becomes %j', (text, kept) => {
    expect(withoutHookContext(text)).toBe(kept);
  });

  test('output loses hook context and colour; a command keeps its text', async () => {
    const archive = await read(s.terminal('a', hook('x'), { output: `${hook('x')}\n\u001b[1;31mred\u001b[0m` }));
    expect(archive.select('text', 'output')).toEqual([[hook('x'), 'red']]);
  });
});

describe('prune', () => {
  test('a result that repeats the answer just before it is one entry', async () => {
    const call = s.usage('m', 1, 2, 3);
    const archive = await read(s.markdown('a', 'Done.'), s.markdown('b', 'Done.'), call, s.result('r', 'Done.\n'));
    expect(archive.select('kind')).toEqual([['answer'], ['result'], ['usage']]);
  });

  test("a result's changes count only where no block recorded them", async () => {
    const result = (id: string, after: string): s.LogEvent => s.result(id, id, { changes: [s.change('f', '', after)] });
    const edit = s.changed('e', s.change('/app/f', '', 'one\n'));
    const archive = await read(
      edit,
      result('same task', 'formatted\n'),
      result('again', 'one\n'),
      result('by MCP', 'two\n'),
    );
    expect(archive.rows.flatMap((row) => row.diff?.split('\n')[1] ?? row.text)).toEqual([
      '+one',
      'same task',
      'again',
      'by MCP',
      '+two',
    ]);
  });
});

describe('redact', () => {
  test('sees a secret that chunks or colour codes split, and reaches every field', async () => {
    const [front, back] = [TOKEN.slice(0, 9), TOKEN.slice(9)];
    const archive = await read(
      { kind: 'AgentTaskNameUpdatedEvent', name: TOKEN },
      { kind: 'CurrentDirectoryUpdatedEvent', currentDirectory: `/${TOKEN}` },
      s.chunk('a', front),
      s.chunk('a', back),
      s.terminal('b', TOKEN, { output: `${front}\u001b[0m${back}`, details: TOKEN }),
      s.changed('c', s.change(TOKEN, TOKEN, `a ${TOKEN}`)),
      { kind: 'McpBlockUpdatedEvent', stepId: 'd', toolName: TOKEN, agent: { name: TOKEN } },
      s.usage(TOKEN, 1, 2, 3),
    );
    expect(archive.rows).toHaveLength(5);
    expect(JSON.stringify([...archive.sessions])).not.toContain('x7Kq');
  });

  test('precedes the diff, whose context would lack the header of a key', async () => {
    const body = Array.from({ length: 12 }, (_, n) => `${'MIIEvQ'.repeat(10)}${1000 + n}`).join('\n');
    const key = `-----BEGIN PRIVATE KEY-----\n${body}\n-----END PRIVATE KEY-----\n`;
    const [row] = (await read(s.changed('a', s.change('f', key, `${key}more\n`)))).rows;
    expect(row?.diff).toContain('+more');
    expect(row?.diff).not.toContain('MIIEvQ');
  });
});

describe('cap', () => {
  test.each(['x', 'ü', '🙂'])('keeps the head and tail of a long run of %s, in whole characters', async (char) => {
    const fitting = char.repeat(MAX_FIELD_BYTES / Buffer.byteLength(char));
    const [kept, capped] = (await read(s.markdown('a', fitting), s.markdown('b', `<${fitting}>`))).rows;
    expect([kept?.truncated, kept?.text === fitting, capped?.truncated]).toEqual([false, true, true]);
    expect(Buffer.byteLength(capped?.text ?? '')).toBeLessThanOrEqual(MAX_FIELD_BYTES);
    expect(capped?.text?.replaceAll(char, '')).toBe('<\n[… truncated …]\n>');
  });
});

describe('the stages finish on', () => {
  const numbered = (word: string): string => Array.from({ length: 50_000 }, (_, n) => `${word} ${n}\n`).join('');
  const minified = 'var a={token:b.c,key:"v"};if(a)d(a);'.repeat(140_000);
  const reversed = numbered('x')
    .split(/(?<=\n)/)
    .reverse()
    .join('');

  test.each([
    ['a minified 5 MB file', 'var a;', minified, 1, 1],
    ['two unrelated 50,000-line files', numbered('old'), numbered('new'), 50_000, 50_000],
    ['50,000 lines in reverse', numbered('x'), reversed, 50_000, 50_000],
    ['a megabyte of a', '', 'a'.repeat(2 ** 20), 1, 0],
  ])('%s', async (_, before, after, added, removed) => {
    const archive = await read(s.changed('a', s.change('f', before, after)));
    expect(archive.select('linesAdded', 'linesRemoved')).toEqual([[added, removed]]);
  });

  test.each(['\u001b]', '\u001b[1', hook(''), '<additional_context>', ' '])('output that repeats %j', async (piece) => {
    const [row] = (await read(s.terminal('a', 'cat', { output: `${piece.repeat(100_000)}.end` }))).rows;
    expect(row?.output?.slice(-2)).toBe('nd');
  });
});

describe('paths and projects', () => {
  test.each([
    ['/app/src/a.kt', '/app/', 'src/a.kt'],
    ['/application/a.kt', '/app', '/application/a.kt'],
    ['/app/../etc/hosts', '/app', '/app/../etc/hosts'],
    ['c:\\App\\src\\a.kt', 'C:/app', 'src/a.kt'],
    ['.\\src\\a.kt', null, 'src/a.kt'],
    ['..\\a.kt', '/app', '..\\a.kt'],
    ['jar://lib.jar!/A.class', '/app', 'jar://lib.jar!/A.class'],
  ])('%s in %s is %s', (path, project, shown) => {
    expect(projectPath(path, project)).toBe(shown);
  });

  test('a selector is a name, or a folder with its subfolders', () => {
    const selects = (selector: string): boolean => inProjects({ dir: '/src/app', name: 'app' }, [selector]);
    expect(['app', '/src', '/src/app/', 'src', '/src/ap'].filter(selects)).toEqual(['app', '/src', '/src/app/']);
  });
});

describe('a run', () => {
  async function run(archive: MemoryArchive, options: Partial<LoadOptions>): Promise<MemoryArchive> {
    const store = new ScratchStore(junie);
    const log = s.junieLog([s.prompt('p', 'go')]);
    store.write({
      'one/events.jsonl': log,
      'two/events.jsonl': log,
      'index.jsonl': s.jsonl([s.indexRow('one', '/app')]),
    });
    const { due } = planRun([{ source: junie, found: await junie.discover([store.root]) }], [], false);
    await loadUnits(due, archive, { redactor: createRedactor(), exclude: [], projects: plainProjects, ...options });
    return archive;
  }

  test('leaves out excluded projects and forgotten sessions', async () => {
    const excluding = await run(new MemoryArchive(), { exclude: ['app'] });
    expect([[...excluding.sessions.keys()], excluding.exclusions.reasons.get('junie:one')]).toEqual([
      ['junie:two'],
      'excluded',
    ]);
    const forgetting = new MemoryArchive();
    forgetting.exclusions.add('junie:two', 'forgotten');
    expect([...(await run(forgetting, {})).sessions.keys()]).toEqual(['junie:one']);
  });

  test('bars the chat that points to a forgotten session', async () => {
    const archive = new MemoryArchive();
    archive.exclusions.add('junie:one', 'forgotten');
    const log = s.taskLog([s.taskPrompt(1, 'go')]);
    const files = {
      'Ide/aia-task-history/c.events': log,
      'Ide/aia-task-history/c.agentsession': 'acp.registry.junie:one',
    };
    await new ScratchStore(jetbrains).load(files, archive);
    expect([archive.rows, archive.exclusions.reasons.get('jetbrains:c')]).toEqual([[], 'forgotten']);
  });

  test('reports progress up to the whole, and stops when it is cancelled', async () => {
    const reports: Progress[] = [];
    await run(new MemoryArchive(), { onProgress: (progress) => reports.push(progress) });
    expect(reports.at(-1)).toMatchObject({ unitsRead: reports[0]?.unitsDue, bytesRead: reports[0]?.bytesDue });
    await expect(run(new MemoryArchive(), { signal: AbortSignal.abort(new Error('stop')) })).rejects.toThrow('stop');
  });
});
