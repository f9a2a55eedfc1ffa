// What every registered source must do. Each joins with a file of its name in `conformance/`.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SOURCES } from '../../sources/registry.js';
import type { Source } from '../../sources/source.js';
import { MemoryArchive } from '../support/memory-archive.js';
import { ScratchStore } from '../support/scratch-store.js';
import type { StoreFixture } from '../support/store-fixture.js';

const WORDS = ['alpha', 'beta', 'gamma'];
const NOTE = 'größe 🙂';
const SECRET = `ghp_${'k3Xq9ZpL2mVw'.repeat(3)}`;
const said = (word: string): string[] => [`ask ${word}`, `answer ${word}`];
const keysOf = (archive: MemoryArchive): string[] => archive.rows.map((row) => row.key);

for (const source of SOURCES) {
  const path = join(import.meta.dirname, 'conformance', `${source.name}.ts`);
  const fixtures: StoreFixture[] = existsSync(path) ? (await import(path)).STORES : [];
  describe(source.name, () => {
    test('has a fixture', () => expect(fixtures, `${path} must export STORES`).not.toEqual([]));
    describesItself(source);
    for (const fixture of fixtures) describe(fixture.name, () => conforms(source, fixture));
  });
}

function describesItself(source: Source): void {
  const machine = { home: resolve('/nobody/home'), accountHome: resolve('/nobody/account') };

  test.each(['linux', 'darwin', 'win32'] as const)('looks only in the home that it is given, on %s', (platform) => {
    const roots = source.defaultRoots({ ...machine, platform, variables: {} });
    expect(roots).not.toEqual([]);
    expect(roots.filter((root) => !root.startsWith(resolve('/nobody')))).toEqual([]);
  });

  test('lists every variable that moves its store', () => {
    const asked = new Set<unknown>();
    const variables = new Proxy({}, { get: (_, name) => void asked.add(name) });
    source.defaultRoots({ ...machine, platform: 'linux', variables });
    expect(source.variables).toEqual(expect.arrayContaining([...asked]));
  });
}

async function conforms(source: Source, { file, format, render }: StoreFixture): Promise<void> {
  const files = await render(WORDS, NOTE);
  const after = (turns: number) => render(WORDS.slice(0, turns), NOTE);
  const whole = Buffer.from(files[file] ?? '');
  const open = () => {
    const store = new ScratchStore(source);
    /** Loads the store with these bytes in its main file. The old file goes first: ext4 flushes one that is overwritten. */
    const reload = (content: string | Buffer, into?: MemoryArchive) => {
      rmSync(store.path(file), { force: true });
      return store.load({ [file]: content }, into);
    };
    /** The same, with all the store's other files. */
    const load = (content: string | Buffer, into?: MemoryArchive) => {
      store.write(Object.fromEntries(Object.entries(files).filter(([name]) => !existsSync(store.path(name)))));
      return reload(content, into);
    };
    return { store, load, reload };
  };

  test('is not read again while unchanged, and gives the same rows if it is', async () => {
    const { store, load } = open();
    const archive = await load(whole);
    const before = structuredClone(archive.sessions);
    expect(archive.texts).toEqual(expect.arrayContaining(WORDS.flatMap(said)));
    expect([archive.damage, [...before.keys()].filter((id) => !id.startsWith(`${source.name}:`))]).toEqual([[], []]);
    expect((await archive.run(source, [store.root])).read).toBe(0);
    expect((await load(whole, archive)).sessions).toEqual(before);
  });

  test('is left exactly as it was', async () => {
    const { store } = open();
    store.write(files);
    const state = () =>
      ['.', ...readdirSync(store.root, { recursive: true, encoding: 'utf8' })].map((name) => {
        const { size, ctimeNs } = statSync(store.path(name), { bigint: true });
        return [name, size, ctimeNs];
      });
    const before = state();
    expect((await store.load({})).rows).not.toEqual([]);
    expect(state()).toEqual(before);
  });

  test('gives up no secret from any field', async () => {
    const archive = await open().store.load(await render(WORDS, SECRET));
    const stored = JSON.stringify([[...archive.sessions.values()], archive.problems]);
    expect(stored).toContain('[redacted:github-token]');
    expect(stored).not.toContain(SECRET.slice(4, 20));
  });

  test('is read again by a better reader', async () => {
    const { store, load } = open();
    const better = { ...source, readerVersion: source.readerVersion + 1 };
    expect((await (await load(whole)).run(better, [store.root])).sawHistory).toBe(true);
  });

  test('loaded as it grows equals loaded at the end', async () => {
    const { store } = open();
    const archive = new MemoryArchive();
    for (const turns of [0, 1, 2, 3]) {
      store.write(await after(turns));
      // A database can grow within its pages, and within one tick of the file system's clock.
      await archive.run(source, [store.root], { full: format === 'sqlite' });
    }
    expect(archive.rows).toEqual((await store.load({})).rows);
  });

  test('is one history under two roots', async () => {
    const { store, load } = open();
    const backup = open().store;
    backup.write(await after(2));
    const { rows } = await load(whole);
    const archive = new MemoryArchive();
    await archive.run(source, [store.root, backup.root, store.root]);
    expect(archive.rows).toEqual(rows);
  });

  test('is the same history after it has moved', async () => {
    const { store, load } = open();
    const moved = open().store;
    const archive = await load(whole);
    const { rows } = archive;
    for (const name of readdirSync(store.root)) renameSync(store.path(name), moved.path(name));
    expect((await moved.load({}, archive)).rows).toEqual(rows);
    // The old place no longer vouches for what the new one has lost.
    await moved.load(await after(2), archive);
    expect(archive.rows.find((row) => row.text === 'ask gamma')?.removed).toBe(true);
  });

  test('outlives its file, and marks what a shorter file lacks', async () => {
    const { store, load } = open();
    const archive = await load(whole);
    const { rows } = archive;
    for (const name of Object.keys(files)) rmSync(store.path(name));
    expect((await store.load({}, archive)).rows).toEqual(rows);
    await store.load(await after(2), archive);
    const removed = archive.rows.flatMap((row) =>
      row.removed && /^a(sk|nswer) /.test(row.text ?? '') ? row.text : [],
    );
    expect(removed).toEqual(said('gamma'));
    expect((await store.load(files, archive)).rows).toEqual(rows);
  });

  if (format !== 'sqlite') {
    test('with a BOM, CRLF and blank lines reads like a clean one', async () => {
      const { load } = open();
      const archive = await load(`\uFEFF${String(whole).replaceAll('\n', '\r\n \r\n')}`);
      expect([archive.rows, archive.damage]).toEqual([(await load(whole)).rows, []]);
    });
  }

  test('cut short invents nothing, loses nothing archived, and heals', async () => {
    const { store, reload } = open();
    const small = await after(1);
    const bytes = Buffer.from(small[file] ?? '');
    const cutAt = (length: number, into?: MemoryArchive) => reload(bytes.subarray(0, length), into);
    const kept = await store.load(small);
    const { rows } = kept;
    // What the store's other files supply is there from the start. The rest must arrive in order.
    const given = new Set(keysOf(await cutAt(0)));
    const arrived = (archive: MemoryArchive) => keysOf(archive).filter((key) => !given.has(key));
    const keys = arrived(kept);
    const grown = new MemoryArchive();
    const stride = Math.ceil(bytes.length / (format === 'log' || format === 'xml' ? 500 : 50));
    for (let length = 0; length < bytes.length; length += stride) {
      await cutAt(length, grown);
      const soFar = arrived(grown);
      expect(soFar).toEqual(keys.slice(0, soFar.length));
      if (format === 'log') expect(grown.damage).toEqual([]);
      if (format === 'xml') expect(grown.damage.length > 0).toBe(length > 0 && length < bytes.length - 1);
      if (length % (16 * stride) > 0) continue;
      await cutAt(length, kept);
      expect(kept.rows.map((row) => ({ ...row, removed: false }))).toEqual(rows);
    }
    await cutAt(bytes.length, grown);
    expect([grown.rows, grown.damage]).toEqual([rows, []]);
  });

  /** The damage is reported and never quoted, costs nothing that is archived, and is forgotten once mended. */
  async function survives(damaged: string | Buffer, load: ReturnType<typeof open>['load']): Promise<MemoryArchive> {
    const archive = await load(whole);
    const { rows } = archive;
    expect((await load(damaged, archive)).rows).toEqual(rows);
    expect((await load(whole, archive)).problems).toEqual([]);
    const fresh = await load(damaged);
    expect(fresh.problems).not.toEqual([]);
    expect(JSON.stringify(fresh.problems.map(({ detail }) => detail))).not.toContain('private');
    return fresh;
  }

  if (format === 'log' || format === 'xml') {
    test('damaged on any line of one turn keeps the other turns, quotes nothing, and heals', async () => {
      const { load } = open();
      const lines = String(whole).split('\n');
      const [one = [], two = []] = [await after(1), await after(2)].map((state) => String(state[file]).split('\n'));
      const first = lines.findIndex((line, n) => line !== one[n]);
      const last = first + two.length - one.length;
      expect(last).toBeGreaterThan(first + 1);
      for (let n = first; n < last; n++) {
        const fresh = await survives(lines.with(n, `${lines[n]?.slice(0, 12)}<"private`).join('\n'), load);
        expect(fresh.texts).toEqual(expect.arrayContaining([...said('alpha'), ...said('gamma')]));
      }
    });
  } else {
    test('damaged as a whole is reported, quotes nothing, and heals', async () => {
      await survives(Buffer.from(whole).fill('<"private', 0, 18), open().load);
    });
  }

  test('with random bytes overwritten never stops the run or costs an archived entry', async () => {
    const { load } = open();
    const keys = keysOf(await load(whole));
    const edits = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(edits, async (changes) => {
        const bytes = Buffer.from(whole);
        for (const [at, byte] of changes) bytes[at] = byte;
        expect(keysOf(await load(bytes, await load(whole)))).toEqual(expect.arrayContaining(keys));
      }),
      { numRuns: 30 },
    );
  });

  test('that cannot be read is reported until it can', async () => {
    const { store } = open();
    const { [file]: _, ...others } = files;
    mkdirSync(dirname(store.path(file)), { recursive: true });
    // File modes do not stop root, but a link to itself does.
    symlinkSync(store.path(file), store.path(file));
    const archive = await store.load(others);
    expect(new Set(archive.problems.map(({ code }) => code))).toEqual(new Set(['unreadable']));
    rmSync(store.path(file));
    store.write({ [file]: whole });
    await archive.run(source, [store.root]);
    expect([archive.texts.includes('ask alpha'), archive.damage]).toEqual([true, []]);
  });
}
