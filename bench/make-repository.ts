// A git repository, and the sessions that wrote it, to lay over a synthetic history.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../fixtures/seeded-random.js';
import * as s from '../fixtures/stores.js';
import { startOf } from './make-store.js';
import { syntheticText, times } from './make-store-text.js';
import type { Counts } from './subject.js';

export interface Repository {
  readonly repo: string;
  /** The session that wrote `HEAD`, and with it `line`. */
  readonly writer: string;
  readonly line: string;
}

const FILES = 10;
const FILES_A_COMMIT = 3;
const LINES_AN_EDIT = 10;

/** Each commit has a Junie session that rewrites some lines of a few busy files, so more commits give more edits to rule out. */
export function makeRepository(dir: string, commits: number, seed: number): Repository & { written: Counts } {
  const { prose, codeLine } = syntheticText(seededRandom(seed));
  const repo = join(dir, 'repo');
  const files = times(FILES, () => times(20 * LINES_AN_EDIT, codeLine));
  const pathOf = (file: number): string => `src/Busy${file % FILES}.kt`;
  const firstLine = (n: number): number => (Math.floor(n / FILES) % 20) * LINES_AN_EDIT;
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

  const history = times(commits, (n) => {
    const [start, subject] = [startOf(n, commits), prose(6)];
    const edits = times(FILES_A_COMMIT, (k) => {
      const lines = files[(n + k) % FILES] ?? [];
      const before = lines.join('\n');
      lines.splice(firstLine(n), LINES_AN_EDIT, ...times(LINES_AN_EDIT, codeLine));
      return { path: pathOf(n + k), before, after: lines.join('\n') };
    });
    const blocks = [
      s.markdown('reason', prose(40)),
      ...edits.map(({ path, before, after }) => s.changed(path, s.change(join(repo, path), before, after))),
      s.terminal('commit', `git commit -qam "${subject}"`, { exitCode: 0 }),
      s.result('result', prose(60)),
    ];
    const folder = join(dir, 'junie', `commit-${n}`);
    mkdirSync(folder, { recursive: true });
    const events = [s.prompt('prompt', prose(30)), ...blocks.map((block) => s.live(block))];
    writeFileSync(join(folder, 'events.jsonl'), s.junieLog(events, start));
    const header = `commit refs/heads/main\ncommitter Dev <dev@example.com> ${Math.floor(start / 1000) + 60} +0000\n`;
    return header + data(subject) + edits.map(({ path, after }) => `M 644 inline ${path}\n${data(after)}`).join('');
  });

  mkdirSync(repo);
  const git = (args: string[], input = ''): void => {
    execFileSync('git', args, { cwd: repo, input, env: { PATH: process.env.PATH, HOME: join(dir, 'home') } });
  };
  git(['init', '--quiet', '--initial-branch=main']);
  git(['fast-import', '--quiet'], history.join(''));
  git(['reset', '--quiet', '--hard']);
  const last = commits - 1;
  const written = { sessions: commits, prompts: commits, commands: commits, edits: FILES_A_COMMIT * commits };
  return { repo, written, writer: `junie:commit-${last}`, line: `${pathOf(last)}:${firstLine(last) + 1}` };
}
