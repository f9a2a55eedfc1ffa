import { join } from 'node:path';
import { hashOf } from '../../pipeline/hash.js';
import { groupBy } from '../../pipeline/lists.js';
import type { Item, Update } from '../../pipeline/model.js';
import type { Batch, Found } from '../../pipeline/ports.js';
import { withFolders } from '../../pipeline/projects/folders.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { shellLineItems, slashCommandIn } from '../decoders/typed-line.js';
import { type Fields, fieldsOf, isoTimeOf, nonBlankOf, textOf, timeOf } from '../io/fields.js';
import { fileState, listFolder, readWhole } from '../io/files.js';
import { type LineParser, readRecords } from '../io/json-lines.js';
import { recordOn } from '../io/json-record.js';
import { MAX_LINE_BYTES } from '../io/limits.js';
import { historyUnit, standInUpdate } from '../io/prompt-history.js';
import { FROM_HISTORY } from './facts.js';
import { isBuiltIn, slashCommand } from './slash-commands.js';

export const HISTORY = 'history.jsonl';

/** Lines from before December 2025 name no session. Those of one project and day make one, whose id starts so. */
const UNNAMED = 'history-';
const PASTE = /\[(?:Pasted text|\.\.\.Truncated text) #(\d+)(?: \+\d+ lines?)?(?:\.\.\.)?\]/g;
/** The history and a log never give a prompt the same time, but they differ by no more than this. */
const SKEW_MS = 60_000;

/** The sessions of a home that only its prompt history still tells of. */
export function historyOf(root: string, logged: ReadonlySet<string>): Found[] {
  let unnamedUntil = 0;
  const isLogged = loggedMoments(root, () => unnamedUntil);
  function sessionOf({ display, sessionId, project, timestamp }: Fields): string | null {
    if (nonBlankOf(display) === null) return null;
    const named = nonBlankOf(sessionId);
    if (named !== null) return named;
    const time = timeOf(timestamp) ?? 0;
    unnamedUntil = Math.max(unnamedUntil, time);
    return `${UNNAMED}${new Date(time).toISOString().slice(0, 10)}-${hashOf(textOf(project) ?? '').slice(0, 8)}`;
  }
  function* read(id: string, all: readonly Fields[], report: ReadReport): Iterable<Batch> {
    const records = id.startsWith(UNNAMED) ? all.filter((record) => !isLogged(record)) : all;
    if (records.every(({ display }) => slashCommandIn(textOf(display) ?? ''))) return;
    const updates = records.map((record) => updateOf(record, root, report));
    const folders = records.map(({ project }) => nonBlankOf(project));
    const facts = withFolders(claims([FROM_HISTORY], { projectDir: folders[0] }), folders);
    yield { sessionId: `claude:${id}`, updates, facts };
  }
  return historyUnit({ root, file: fileState(join(root, HISTORY)), logged, sessionOf, read });
}

function updateOf({ display, pastedContents, timestamp }: Fields, root: string, report: ReadReport): Update {
  const written = textOf(display) ?? '';
  let pastes = 0;
  const text = written.replace(PASTE, (placeholder, number: string) => {
    const paste = pasteOf(fieldsOf(fieldsOf(pastedContents)[number]), root, report);
    if (paste !== null) pastes++;
    return paste ?? placeholder;
  });
  // The cache of pastes is cleaned. A reading that finds fewer of them must rank below the archived one.
  return { ...standInUpdate(timeOf(timestamp), written, itemsOf(written, text)), ordinal: pastes };
}

/** Only the line as written tells a command: a paste can start with anything. */
function itemsOf(written: string, text: string): Item[] {
  if (written.startsWith('!')) return shellLineItems(text);
  const name = slashCommandIn(written);
  return [{ kind: 'prompt', text: name ? slashCommand(name, text.slice(name.length + 1), isBuiltIn(name)) : text }];
}

function pasteOf({ content, contentHash }: Fields, root: string, report: ReadReport): string | null {
  if (typeof content === 'string') return content;
  if (typeof contentHash !== 'string' || !/^[0-9a-f]+$/.test(contentHash)) return null;
  const file = fileState(join(root, 'paste-cache', `${contentHash}.txt`));
  return readWhole(file, MAX_LINE_BYTES, report)?.toString() ?? null;
}

/** Tells whether a log of a line's project has the person speaking at that time. Nothing else ties an unnamed line to a log. */
function loggedMoments(root: string, unnamedUntil: () => number): (record: Fields) => boolean {
  const minutes = new Map<string, ReadonlyMap<number, number[]>>();
  return ({ project, timestamp }) => {
    const folder = join(root, 'projects', (textOf(project) ?? '').replace(/[^A-Za-z0-9]/g, '-'));
    const times = minutes.get(folder) ?? userTimesIn(folder, unnamedUntil());
    minutes.set(folder, times);
    const time = timeOf(timestamp) ?? 0;
    const near = [-1, 0, 1].flatMap((step) => times.get(minuteOf(time) + step) ?? []);
    return near.some((logged) => Math.abs(logged - time) <= SKEW_MS);
  };
}

const minuteOf = (time: number): number => Math.floor(time / SKEW_MS);

/** The times of the `user` lines in a project's logs that began by this time. */
function userTimesIn(folder: string, unnamedUntil: number): Map<number, number[]> {
  // The logs' own units report their damage.
  const report = new ReadReport();
  const times: number[] = [];
  for (const { name, path } of listFolder(folder, report)) {
    if (!name.endsWith('.jsonl')) continue;
    let start: number | null = null;
    const take = ({ type, timestamp }: Fields): void => {
      const time = isoTimeOf(timestamp);
      start ??= time;
      if (time !== null && (type === 'user' || type === 'queue-operation')) times.push(time);
    };
    const isLate = (): boolean => start !== null && start > unnamedUntil + SKEW_MS;
    const parse: LineParser = (line) => (isLate() ? null : recordOn(line, path, report));
    for (const _ of readRecords(fileState(path), report, take, parse)) if (isLate()) break;
  }
  return groupBy(times, minuteOf);
}
