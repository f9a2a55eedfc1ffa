import { rm } from 'node:fs/promises';
import { Archive } from '../../library/archive/archive.js';
import { type ListOptions, limitOf, orderOf } from '../../library/archive/options.js';
import { stampOf } from '../../library/live/basis.js';
import { ACTIVE_MS, type LiveReport } from '../../library/live/report.js';
import type { Settings, SettingsOptions } from '../../library/settings/settings.js';
import { NotFoundError } from '../../pipeline/errors.js';
import { joinLists } from '../../query/sessions/list.js';
import type { ListResult } from '../../query/sessions/results.js';
import type { LatestArchive } from './latest-archive.js';
import { LiveFeed } from './live-feed.js';

export interface LiveMark {
  /** Changes whenever the routes of the session may answer otherwise. */
  readonly revision: string;
  /** Its agent seems to be at work. */
  readonly active: boolean;
}

/** A report's file, open. */
interface OpenPreview {
  readonly file: string;
  /** Null if it cannot be opened, so that the archive answers. */
  readonly archive: Promise<Archive | null>;
  /** The requests that are reading it. */
  readonly readers: Set<Promise<unknown>>;
}

type Work<Result> = (archive: Archive) => Promise<Result>;

/** Lays the sessions that have grown since the last run over the archive. Until `follow` is called there are none. */
export class LiveSessions {
  readonly #latest: LatestArchive;
  readonly #settings: Settings;
  #feed: LiveFeed | undefined;
  #report: LiveReport | undefined;
  #preview: OpenPreview | undefined;

  constructor(latest: LatestArchive, settings: Settings) {
    this.#latest = latest;
    this.#settings = settings;
  }

  /** `onDue` hears what a run has to do, each time that the stores were listed. */
  follow(options: SettingsOptions, onDue: (due: string | null) => void): void {
    this.#feed = new LiveFeed({ ...options, db: this.#settings.db }, (report) => {
      this.#report = report;
      if (report.file !== (this.#preview?.file ?? null)) this.#open(report.file);
      onDue(report.due);
      return this.#valid() !== undefined;
    });
  }

  get fault(): string | null {
    return this.#report?.fault ?? null;
  }

  get hasPreview(): boolean {
    return this.#preview !== undefined;
  }

  /** Settles when the stores have been looked at lately, or that has taken too long. */
  async caughtUp(): Promise<void> {
    this.#want();
    await this.#feed?.caughtUp();
  }

  async marks(isSeen: boolean): Promise<Record<string, LiveMark>> {
    const { revisions = {}, activeAt = {} } = (await this.#current(isSeen)) ?? {};
    const isActive = (id: string): boolean => Date.now() - (activeAt[id] ?? 0) < ACTIVE_MS;
    const ids = [...Object.keys(revisions), ...Object.keys(activeAt).filter(isActive)].sort();
    return Object.fromEntries(ids.map((id) => [id, { revision: revisions[id] ?? '', active: isActive(id) }]));
  }

  /** Gives `work` whichever holds the later state of the session that `name` stands for. */
  async useSession<Result>(name: string, work: Work<Result>): Promise<Result> {
    await this.caughtUp();
    return this.#withPreview(async (preview, isLive) => {
      const isHere = preview !== null && (isLive(name) || isLive(await this.#idOf(name, preview)));
      return isHere ? work(preview) : this.#latest.use(work);
    });
  }

  list(options: ListOptions): Promise<ListResult> {
    return this.#withPreview(async (preview, isLive, count) => {
      if (!preview) return this.#latest.use((archive) => archive.list(options));
      const limit = limitOf('list', options);
      const [archived, live] = await Promise.all([
        this.#latest.use((archive) => archive.list({ ...options, limit: limit + count })),
        preview.list({ ...options, limit: 2 ** 30 }),
      ]);
      const others = { ...archived, sessions: archived.sessions.filter(({ session_id }) => !isLive(session_id)) };
      return joinLists([others, live], limit, orderOf(options));
    });
  }

  /** A part of an id must name one session among all, so the archive is asked first. Empty if it names none. */
  async #idOf(name: string, preview: Archive): Promise<string> {
    if (name === 'latest') return (await this.list({ limit: 1 })).sessions[0]?.session_id ?? '';
    const idIn = (archive: Archive): Promise<string> =>
      archive.sessionIdOf(name).catch((error) => (error instanceof NotFoundError ? '' : Promise.reject(error)));
    const [archived, live] = await Promise.all([this.#latest.use(idIn), idIn(preview)]);
    return archived === '' || archived === live ? live : '';
  }

  async #withPreview<Result>(
    work: (preview: Archive | null, isLive: (id: string) => boolean, count: number) => Promise<Result>,
  ): Promise<Result> {
    await this.#current(true);
    const [report, open] = [this.#valid(), this.#preview];
    if (!report || !open) return work(null, () => false, 0);
    const ids = new Set(Object.keys(report.revisions));
    const reading = open.archive.then((archive) => work(archive, (id) => ids.has(id), ids.size));
    open.readers.add(reading);
    return reading.finally(() => open.readers.delete(reading));
  }

  /** If sessions were live, it waits for the report that is on its way, so that they do not go and come again. */
  async #current(isSeen: boolean): Promise<LiveReport | undefined> {
    if (isSeen) this.#want();
    if (this.#preview || Object.keys(this.#report?.activeAt ?? {}).length > 0) await this.#feed?.caughtUp();
    return this.#valid();
  }

  #want(): void {
    this.#feed?.want(this.#valid() === undefined);
  }

  /** A report from before a `forget` or a change of the config file may hold what must not be shown. */
  #valid(): LiveReport | undefined {
    return this.#report && this.#report.stamp === stampOf(this.#settings) ? this.#report : undefined;
  }

  #open(file: string | null): void {
    const former = this.#preview;
    this.#preview = file === null ? undefined : { file, archive: openNameless(file), readers: new Set() };
    if (!former) return;
    void Promise.allSettled(former.readers).then(async () => {
      await (await former.archive)?.close();
      await remove(former.file);
    });
  }
}

/** Windows keeps an open file, so there it is removed once it is closed. */
async function openNameless(file: string): Promise<Archive | null> {
  const archive = await Archive.open({ db: file }).catch(() => null);
  await remove(file);
  return archive;
}

/** What stays goes with the folder. */
function remove(file: string): Promise<void> {
  return rm(file, { force: true }).catch(() => {});
}
