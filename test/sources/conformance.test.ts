// What every source must do. A new source adds a row for each kind of file that it reads.
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import type { Reader } from '../../pipeline/ports.js';
import { jetbrains } from '../../sources/jetbrains/source.js';
import { junie } from '../../sources/junie/source.js';
import { MemoryArchive } from '../support/memory-archive.js';
import { ScratchStore } from '../support/scratch-store.js';

interface Subject {
  readonly name: string;
  readonly source: Reader;
  readonly file: string;
  /** The file after these turns. Each has a prompt and an answer that hold its word. */
  render(words: readonly string[]): string;
  /** Whether the file is appended to, so that an unfinished end is no damage. */
  readonly appended: boolean;
}

const work = (word: string): s.LogEvent[] => [
  s.terminal(`${word}-1`, 'make', { status: 'IN_PROGRESS' }),
  s.terminal(`${word}-1`, 'make', { exitCode: 0, output: 'größe 🙂' }),
  s.markdown(`${word}-2`, `answer ${word}`),
];

const SUBJECTS: Subject[] = [
  {
    name: 'a Junie log',
    source: junie,
    file: 'one/events.jsonl',
    appended: true,
    render: (words) =>
      s.junieLog(
        words.flatMap((word) => [
          s.prompt(word, `ask ${word}`),
          ...[s.usage('m', 1, 2, 3), ...work(word)].map((block) => s.live(block)),
          ...work(word).slice(1).map(s.replay),
        ]),
      ),
  },
  {
    name: 'a task log',
    source: jetbrains,
    file: 'Ide/aia-task-history/c.events',
    appended: true,
    render: (words) =>
      s.taskLog(
        words.flatMap((word, turn) => [
          s.taskPrompt(3 * turn, `ask ${word}`),
          ...work(word).map((block, n) => s.taskBlock(3 * turn + Math.max(1, n), block)),
        ]),
      ),
  },
  {
    name: 'a workspace file',
    source: jetbrains,
    file: 'Ide/workspace/w.xml',
    appended: false,
    render: (words) =>
      s.workspace(
        words.map((word) =>
          s.chat(word, [s.asked('m1', `ask ${word}`), s.answered('m2', `answer ${word}`), s.asked('m3', 'größe 🙂')]),
        ),
      ),
  },
];

const WORDS = ['alpha', 'beta', 'gamma'];
const said = (word: string): string[] => [`ask ${word}`, `answer ${word}`];

describe.each(SUBJECTS)('$name', ({ source, file, render, appended }) => {
  const whole = render(WORDS);
  const open = (): {
    store: ScratchStore;
    load(text: string | Buffer, into?: MemoryArchive): Promise<MemoryArchive>;
  } => {
    const store = new ScratchStore(source);
    return { store, load: (text, into) => store.load({ [file]: text }, into) };
  };

  test('is not read again while unchanged, and gives the same rows if it is', async () => {
    const { store, load } = open();
    const archive = await load(whole);
    const before = structuredClone(archive.sessions);
    expect(archive.texts).toEqual(expect.arrayContaining(WORDS.flatMap(said)));
    expect((await archive.run(source, [store.root])).read).toBe(0);
    expect((await load(whole, archive)).sessions).toEqual(before);
  });

  test('is read again by a better reader', async () => {
    const { store, load } = open();
    const better = { ...source, readerVersion: source.readerVersion + 1 };
    expect((await (await load(whole)).run(better, [store.root])).sawHistory).toBe(true);
  });

  test('loaded as it grows equals loaded at the end', async () => {
    const { store, load } = open();
    const archive = new MemoryArchive();
    for (const turns of [0, 1, 2, 3]) {
      store.write({ [file]: render(WORDS.slice(0, turns)) });
      await archive.run(source, [store.root]);
    }
    expect(archive.rows).toEqual((await load(whole)).rows);
  });

  test('is one history under two roots', async () => {
    const { store, load } = open();
    const backup = open();
    await backup.load(render(WORDS.slice(0, 2)));
    const { rows } = await load(whole);
    const archive = new MemoryArchive();
    await archive.run(source, [store.root, backup.store.root, store.root]);
    expect(archive.rows).toEqual(rows);
  });

  test('outlives its file, and marks what a shorter file lacks', async () => {
    const { store, load } = open();
    const archive = await load(whole);
    const { rows } = archive;
    rmSync(store.path(file));
    expect((await store.load({}, archive)).rows).toEqual(rows);
    await load(render(['alpha', 'beta']), archive);
    const removed = archive.rows.flatMap((row) => (row.removed && /^a(sk|nswer)/.test(row.text ?? '') ? row.text : []));
    expect(removed).toEqual(said('gamma'));
    expect((await load(whole, archive)).rows).toEqual(rows);
  });

  test('with a BOM, CRLF and blank lines reads like a clean one', async () => {
    const { load } = open();
    const archive = await load(`\uFEFF${whole.replaceAll('\n', '\r\n \r\n')}`);
    expect([archive.rows, archive.damage]).toEqual([(await load(whole)).rows, []]);
  });

  test('cut at any byte invents nothing, loses nothing archived, and heals', async () => {
    const { load } = open();
    const bytes = Buffer.from(render(['alpha']));
    const kept = await load(bytes);
    const { rows } = kept;
    const keys = rows.map((row) => row.key);
    const grown = new MemoryArchive();
    for (let length = 0; length <= bytes.length; length++) {
      await load(bytes.subarray(0, length), grown);
      expect(grown.rows.map((row) => row.key)).toEqual(keys.slice(0, grown.rows.length));
      expect(grown.damage.length > 0).toBe(!appended && length > 0 && length < bytes.length - 1);
      if (length % 16 > 0) continue;
      await load(bytes.subarray(0, length), kept);
      expect(kept.rows.map((row) => ({ ...row, removed: false }))).toEqual(rows);
    }
    expect(grown.rows).toEqual(rows);
  });

  test('damaged on any line of one turn keeps the other turns, quotes nothing, and heals', async () => {
    const { load } = open();
    const { rows } = await load(whole);
    const lines = whole.split('\n');
    const [first = 0, last = 0] = [1, 2].map(
      (turns) => render(WORDS.slice(0, turns)).split('\n').length - (appended ? 1 : 5),
    );
    expect(last).toBeGreaterThan(first + 3);
    for (let n = first; n < last; n++) {
      const damaged = lines.with(n, `${lines[n]?.slice(0, 12)}<"private`).join('\n');
      const fresh = await load(damaged);
      expect(fresh.texts).toEqual(expect.arrayContaining([...said('alpha'), ...said('gamma')]));
      expect(fresh.problems).not.toEqual([]);
      expect(JSON.stringify(fresh.problems.map(({ detail }) => detail))).not.toContain('private');
      const archived = await load(damaged, await load(whole));
      expect(archived.rows).toEqual(rows);
      expect((await load(whole, archived)).problems).toEqual([]);
    }
  });

  test('with random bytes overwritten never stops the run or costs an archived entry', async () => {
    const { load } = open();
    const keys = (await load(whole)).rows.map((row) => row.key);
    const edits = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(edits, async (changes) => {
        const bytes = Buffer.from(whole);
        for (const [at, byte] of changes) bytes[at] = byte;
        const archive = await load(bytes, await load(whole));
        expect(archive.rows.map((row) => row.key)).toEqual(expect.arrayContaining(keys));
      }),
      { numRuns: 30 },
    );
  });

  test('that cannot be read is reported until it can', async () => {
    const { store } = open();
    mkdirSync(dirname(store.path(file)), { recursive: true });
    // File modes do not stop root, but a link to itself does.
    symlinkSync(store.path(file), store.path(file));
    const archive = await store.load({});
    expect(new Set(archive.problems.map(({ code }) => code))).toEqual(new Set(['unreadable']));
    rmSync(store.path(file));
    store.write({ [file]: whole });
    await archive.run(source, [store.root]);
    expect([archive.texts.includes('ask alpha'), archive.damage]).toEqual([true, []]);
  });
});
