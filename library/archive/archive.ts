import { shownText } from '../../display/entry-label.js';
import { homeHider } from '../../display/hidden-home.js';
import { findFixes } from '../../query/commands/fix.js';
import { findCommands } from '../../query/commands/how.js';
import type { FixResult, HowResult } from '../../query/commands/results.js';
import { commonWords } from '../../query/common-words.js';
import { readDigest } from '../../query/digest/digest.js';
import type { DigestResult } from '../../query/digest/results.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { type CommandWarning, CommandWarnings } from '../../query/lessons/command-warning.js';
import { findLessons } from '../../query/lessons/lessons.js';
import type { LessonsResult } from '../../query/lessons/results.js';
import { search } from '../../query/search.js';
import type { SearchOptions, SearchResult } from '../../query/search-result.js';
import { blameFile } from '../../query/sessions/blame.js';
import { borrowersFrom, withOwnTitles } from '../../query/sessions/borrowers.js';
import { type Outline, outlineSessions } from '../../query/sessions/exchanges.js';
import { type Forgettable, findForgettable, sessionsOfSource } from '../../query/sessions/forgettable.js';
import { listSessions } from '../../query/sessions/list.js';
import type {
  BlameResult,
  FileHistory,
  ListResult,
  Transcript,
  TranscriptEntry,
} from '../../query/sessions/results.js';
import { findResumable, type Resumable } from '../../query/sessions/resume.js';
import { shortIds } from '../../query/sessions/session-id.js';
import { type UnknownProject, unknownProjects } from '../../query/sessions/unknown-projects.js';
import { readBriefFacts } from '../../query/transcript/brief-facts.js';
import { streamByTask } from '../../query/transcript/by-task.js';
import { ENTRY_COLUMNS, readTranscript, streamAnswers, streamRows } from '../../query/transcript/entries.js';
import { readOutline } from '../../query/transcript/outline.js';
import { readPatch } from '../../query/transcript/patch/patch.js';
import type {
  CodeBlock,
  SessionBrief,
  SessionCode,
  SessionOutline,
  SessionPatch,
} from '../../query/transcript/results.js';
import { locate, type Selection, selectEntries } from '../../query/transcript/selection.js';
import { type Choices, readChoices } from '../../query/viewer/choices.js';
import { type RecurringError, recurringErrors } from '../../query/viewer/errors.js';
import { type EditedFile, editedFiles, type FileChanges, fileChanges } from '../../query/viewer/files.js';
import { mapSession, type SessionMap } from '../../query/viewer/session-map.js';
import { type Excerpt, type WholeText, wholeText } from '../../query/viewer/whole-text.js';
import { type Leads, locateWhy, type WhyAnswer } from '../../query/viewer/why.js';
import { blamePathOrLines } from '../../query/why/blame-lines.js';
import type { Whereabouts } from '../../query/why/folder.js';
import type { WhyResult } from '../../query/why/results.js';
import { findWhy } from '../../query/why/why.js';
import type { Meaning } from '../../search/meaning/meaning.js';
import { damageAdvice, modelState } from '../../search/meaning/model-state.js';
import type { Published } from '../../sinks/duckdb/publish/published.js';
import { lastChecked } from '../../sinks/duckdb/publish/side-files.js';
import { readRecalled } from '../recalled/recalled.js';
import type { RecalledResult } from '../recalled/results.js';
import { loadSettings, type Settings } from '../settings/settings.js';
import { openExisting } from './existing.js';
import {
  type BlameOptions,
  type LimitOptions,
  type ListOptions,
  limitOf,
  orderOf,
  type PatchOptions,
  type ShowOptions,
  startOf,
  type WhyOptions,
} from './options.js';
import { type ReaderOptions, upToDate } from './reader.js';
import { stalenessOf } from './staleness.js';
import { hasUnreadLogs } from './unread-logs.js';
import { type Restriction, Views } from './views.js';

/** A transcript whose entries are fetched as they are read. */
export interface StreamedTranscript extends Omit<Transcript, 'entries'> {
  readonly entries: AsyncGenerator<TranscriptEntry>;
}

/** @internal Which archive to open. */
export interface Whence {
  readonly db: string;
  /** Replaces the one that the archive has recorded. */
  readonly name?: string;
  /** Without it, search goes by words alone. */
  readonly modelsDir?: string;
}

/** @internal What an agent is given: the calls that obey a restriction. */
export type RestrictedArchive = Omit<
  Archive,
  | 'sql'
  | 'streamSql'
  | 'choices'
  | 'recalled'
  | 'sessionMap'
  | 'wholeText'
  | 'locateWhy'
  | 'resumable'
  | 'forgettable'
  | 'sessionsOfSource'
  | 'restrictedTo'
  | 'hiding'
>;

/**
 * An open archive. It stays as it was opened; open it again to see a later run.
 *
 * Each call returns what the command of its name prints with `--json`. Its options are that command's flags, and a
 * wrong one throws the message that the command would print.
 */
export class Archive extends Views {
  readonly #published: Published;
  readonly #name: string;
  readonly #modelsDir: string | undefined;
  #warnings: CommandWarnings | undefined;

  /** @internal */
  private constructor(published: Published, name: string, modelsDir?: string, restriction?: Restriction) {
    const { db, meta } = published;
    super({ db, archive: name, pricesDate: async () => meta.prices_date ?? null }, restriction);
    this.#published = published;
    this.#name = name;
    this.#modelsDir = modelsDir;
  }

  /** @internal */
  static async open(whence: Whence, options?: ReaderOptions): Promise<Archive> {
    return Archive.over(await openExisting(whence.db, options), whence, options);
  }

  /** @internal Like `open`, for a file that is open already. */
  static async over(file: Published, { name, modelsDir }: Whence, options?: ReaderOptions): Promise<Archive> {
    const published = await upToDate(file, options);
    return new Archive(published, name ?? published.meta.archive_name, modelsDir);
  }

  /** Sessions that hold the words or, after `install meaning`, are about the same. Best first, 10 by default. */
  async search(query: string, options: SearchOptions = {}): Promise<SearchResult> {
    const manner = { plain: options.plain, openMeaning: () => this.#meaning(options) };
    return this.#titled(search(this.db, query, this.filter(options), limitOf('search', options), manner));
  }

  /** Sessions, latest first unless sorted otherwise. 20 by default. */
  async list(options: ListOptions = {}): Promise<ListResult> {
    return this.#titled(listSessions(this.db, this.filter(options), limitOf('list', options), orderOf(options)));
  }

  /** A session and its entries. `id` is a session id, a unique start or end of one, or an `entry_id` to start at. */
  async show(id: string, options?: ShowOptions): Promise<Transcript> {
    return readTranscript(this.db, await this.#select(id, options));
  }

  /** A session's prompts, each with counts of the work that followed: `show --outline`. */
  async outline(id: string, options?: ShowOptions): Promise<SessionOutline> {
    return readOutline(this.db, await this.#select(id, options));
  }

  /** Where a session's work stands, for someone else to go on from: `show --format brief`. */
  async brief(id: string, options?: ShowOptions): Promise<SessionBrief> {
    const { briefMarkdown } = await import('../../display/brief.js');
    const facts = await readBriefFacts(this.db, await this.#select(id, options));
    return { session: facts.session, markdown: briefMarkdown(homeHider(facts.session.project_dir)(facts)) };
  }

  /** The code blocks of a session's answers: `show --format code`. */
  async code(id: string, options?: ShowOptions): Promise<SessionCode> {
    const { codeBlocksOf } = await import('../../display/code-blocks.js');
    const selection = await this.#select(id, options);
    const blocks: CodeBlock[] = [];
    for await (const { entry_id, seq, ...answer } of streamAnswers(this.db, selection)) {
      for (const block of codeBlocksOf(shownText(answer) ?? '')) blocks.push({ entry_id, seq, ...block });
    }
    return { session: selection.session, blocks };
  }

  /** A session's edits as one patch for `git apply`, and those that had to be left out: `show --format patch`. */
  async patch(id: string, options: PatchOptions = {}): Promise<SessionPatch> {
    return readPatch(this.db, await this.#select(id, options), options.path);
  }

  /** Commands that hold the words and have worked, most used first. 10 by default. */
  async how(words: string, options: Omit<LimitOptions, 'kind'> = {}): Promise<HowResult> {
    return {
      query: words,
      commands: await this.#titled(findCommands(this.db, words, this.filter(options), limitOf('how', options))),
    };
  }

  /** What followed an error before. Give one line of it, or a whole log. 3 by default. */
  async fix(error: string, options: LimitOptions = {}): Promise<FixResult> {
    return { fixes: await this.#titled(findFixes(this.db, error, this.filter(options), limitOf('fix', options))) };
  }

  /** Sessions that read or changed a file, or the files of a folder, latest first; or that wrote `FILE:LINE`. 10 by default. */
  async blame(path: string, options: BlameOptions = {}): Promise<BlameResult> {
    return this.#titled(blamePathOrLines(this.#where(options), path, limitOf('blame', options)));
  }

  /** The sessions that wrote a commit, a range (`main..HEAD`) or lines (`FILE:40-60`), most lines first. 20 by default. */
  async why(target: string, options: WhyOptions = {}): Promise<WhyResult> {
    return this.#titled(findWhy(this.#where(options), target, limitOf('why', options)));
  }

  /** What was done, by project and branch. Without a period or a branch, since the last working day. */
  async digest(options: Omit<FilterOptions, 'kind'> = {}): Promise<DigestResult> {
    return this.#titled(readDigest(this.db, this.filter(options), this.isDemo));
  }

  /** Commands that keep failing, errors that come back, and what was said when refusing a step. 10 of each by default. */
  async lessons(options: Omit<LimitOptions, 'kind'> = {}): Promise<LessonsResult> {
    return this.#titled(findLessons(this.db, this.filter(options), limitOf('lessons', options)));
  }

  /** What hooks told which session, latest first. 20 notes by default. */
  async recalled(options: Omit<LimitOptions, 'kind'> = {}): Promise<RecalledResult> {
    return readRecalled(this.db, this.#published.path, this.filter(options), limitOf('recalled', options));
  }

  /** It can be passed on by itself, as in `finally(archive.close)`. */
  readonly close = async (): Promise<void> => this.#published.close();

  // The calls below serve the command line, the viewer and recall. They are left out of the package's types.

  /** @internal */
  override get isDemo(): boolean {
    return this.#published.meta.demo === 'true';
  }

  /** @internal False if it reads an upgraded copy, and so does not stand in the way of a run on Windows. */
  get holdsFile(): boolean {
    return !this.#published.isCopy;
  }

  /** @internal The same open archive, as an agent may see it. */
  restrictedTo(restriction: Restriction): RestrictedArchive {
    return new Archive(this.#published, this.#name, this.#modelsDir, restriction);
  }

  /** @internal The restriction that hides these projects, and what sessions of others have from them. */
  async hiding(withoutProjects: readonly string[]): Promise<Required<Omit<Restriction, 'project'>>> {
    return { withoutProjects, ...(await borrowersFrom(this.db, withoutProjects)) };
  }

  /** @internal Stops the query that is running, which then throws. SQL is stopped by its own signal. */
  interrupt(): void {
    this.db.interrupt();
  }

  /** @internal Keeps to little memory, until a call needs more. No call may be running. */
  economise(): Promise<void> {
    return this.db.economise();
  }

  /** @internal When a run last compared the archive with its stores. */
  lastChecked(): Date {
    return lastChecked(this.#published.path);
  }

  /** @internal A sentence, if the nightly run seems to have stopped. */
  staleness(): string | undefined {
    return stalenessOf(this.#published);
  }

  /** @internal A sentence, if search by meaning has never been set up. A model that has gone is told of by the search. */
  meaningAdvice(): string | undefined {
    const model = this.#modelsDir === undefined ? undefined : modelState(this.#modelsDir);
    return model?.state === 'absent' && this.#published.meta.vectors_model === undefined ? model.advice : undefined;
  }

  /** @internal Whether a plain run would find something new to load. */
  hasUnreadLogs(settings: Settings): Promise<boolean> {
    return hasUnreadLogs(this.#published, settings);
  }

  /** @internal Like `show`, but it holds only a few megabytes at a time. */
  async streamTranscript(id: string, options?: ShowOptions): Promise<StreamedTranscript> {
    const selection = await this.#select(id, options);
    return { session: selection.session, entries: streamRows(this.db, selection, ENTRY_COLUMNS), next: selection.next };
  }

  /** @internal Like `streamTranscript`, to be passed on: it has `~` for the home folder, and the viewer's order. */
  async sharedTranscript(id: string, options?: ShowOptions): Promise<StreamedTranscript> {
    const selection = await this.#select(id, options);
    const { session, next } = selection;
    const entries = streamByTask(this.db, selection);
    const hideHome = homeHider(session.project_dir);
    async function* hidden(): AsyncGenerator<TranscriptEntry> {
      for await (const entry of entries) yield hideHome(entry);
    }
    return { session: hideHome(session), entries: hidden(), next };
  }

  /** @internal The latest sessions, or those of a search's `hits`, each with a few of its turns. */
  async outlines(options: LimitOptions & { readonly hits?: SearchResult['hits'] }): Promise<Outline[]> {
    return this.#titled(outlineSessions(this.db, this.filter(options), limitOf('list', options), options.hits));
  }

  /** @internal Like `blame`, but the path is never taken to start at the current folder. */
  async fileHistory(path: string, options: LimitOptions = {}): Promise<FileHistory[]> {
    return this.#titled(blameFile(this.db, path, this.filter(options), limitOf('blame', options)));
  }

  /** @internal Null unless the command, started in `folder`, is likely to fail. */
  commandWarning(line: string, folder: string): Promise<CommandWarning | null> {
    this.#warnings ??= new CommandWarnings(this.db, this.filter());
    return this.#titled(this.#warnings.of(line, folder));
  }

  /** @internal Those of the words that so many sessions use that they point to none. */
  commonWords(words: readonly string[]): Promise<string[]> {
    return commonWords(this.db, words, this.filter());
  }

  /** @internal Those of the projects that no session belongs to, each with the name that was probably meant. */
  unknownProjects(projects: readonly string[]): Promise<UnknownProject[]> {
    return unknownProjects(this.db, projects, this.filter().withoutProjects);
  }

  /** @internal */
  override shortIds(sessions: readonly { readonly session_id: string }[]): Promise<ReadonlyMap<string, string>> {
    const ids = sessions.map(({ session_id }) => session_id);
    return shortIds(this.db, ids);
  }

  /** @internal The whole id of the session that `show` would open. */
  async sessionIdOf(name: string): Promise<string> {
    return (await locate(this.db, { id: name }, this.filter())).session_id;
  }

  /** @internal */
  resumable(id: string): Promise<Resumable> {
    return findResumable(this.db, id);
  }

  /** @internal All that forgetting these sessions and projects would erase. */
  forgettable(ids: readonly string[], projects: readonly string[]): Promise<Forgettable[]> {
    return findForgettable(this.db, ids, projects);
  }

  /** @internal All that forgetting a source would erase. */
  sessionsOfSource(source: string): Promise<Forgettable[]> {
    return sessionsOfSource(this.db, source);
  }

  /** @internal What the viewer's filters offer. */
  choices(): Promise<Choices> {
    return readChoices(this.db);
  }

  /** @internal */
  sessionMap(id: string): Promise<SessionMap> {
    return mapSession(this.db, id);
  }

  /** @internal */
  async editedFiles(words: string, options: LimitOptions): Promise<EditedFile[]> {
    return editedFiles(this.db, words, this.filter(options), limitOf('list', options));
  }

  /** @internal */
  async fileChanges(path: string, options: LimitOptions): Promise<FileChanges> {
    return fileChanges(this.db, path, this.filter(options), limitOf('blame', options));
  }

  /** @internal */
  async recurringErrors(options: LimitOptions): Promise<RecurringError[]> {
    return recurringErrors(this.db, this.filter(options), limitOf('list', options));
  }

  /** @internal Like `why`, in whichever repository has the target. */
  async locateWhy(target: string, options: WhyOptions & Leads): Promise<WhyAnswer> {
    return locateWhy(this.#where(options), target, options, limitOf('why', options));
  }

  /** @internal */
  wholeText(sessionId: string, excerpt: Excerpt): Promise<WholeText> {
    return wholeText(this.db, sessionId, excerpt);
  }

  async #meaning({ meaning, onWarning }: SearchOptions): Promise<Meaning | undefined> {
    if (meaning === false || this.#modelsDir === undefined) return undefined;
    const model = modelState(this.#modelsDir);
    const hasVectors = this.#published.meta.vectors_model !== undefined;
    if (model.state === 'damaged') onWarning?.(model.advice);
    if (model.state === 'absent' && hasVectors) onWarning?.(damageAdvice(this.#modelsDir, 'it is not there'));
    if (model.state !== 'on' || !hasVectors) return undefined;
    return (await import('../../search/meaning/meaning.js')).openMeaning(this.db, this.#modelsDir, onWarning);
  }

  #where(options: BlameOptions): Whereabouts {
    return { db: this.db, filter: this.filter(options), repo: options.repo, isDemo: this.isDemo };
  }

  async #titled<Result>(result: Promise<Result>): Promise<Result> {
    return withOwnTitles(await result, this.filter().withoutTitles);
  }

  #select(id: string, options: ShowOptions = {}): Promise<Selection> {
    return this.#titled(
      selectEntries(this.db, { id, from: startOf(options.from) }, this.filter(options), limitOf('show', options)),
    );
  }
}

/** Opens an archive for reading, which never blocks a run. Without a path, it opens the one that `run` writes. */
export async function openArchive(path?: string): Promise<Archive> {
  if (path === undefined) return Archive.open(await loadSettings());
  // A named archive opens whatever the config file holds.
  const { modelsDir } = await loadSettings().catch(() => loadSettings({}, { ignoreConfig: true }));
  return Archive.open({ db: path, modelsDir });
}
