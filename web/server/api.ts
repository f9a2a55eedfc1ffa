import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { PUBLIC_VIEWS } from '../../library/archive/views.js';
import type { Suggest } from '../../library/checks/fault.js';
import { Recollection } from '../../library/checks/recollection.js';
import type { Settings, SettingsOptions } from '../../library/settings/settings.js';
import { SOURCES } from '../../sources/registry.js';
import { archiveRoutes } from './archive-routes.js';
import { LatestArchive } from './latest-archive.js';
import { type LiveMark, LiveSessions } from './live-sessions.js';
import { requiredField } from './request.js';
import { runSql } from './sql-runner.js';
import { readStatus } from './status.js';
import type { UpdateState } from './update-process.js';
import { Updater } from './updater.js';
import { Upkeep } from './upkeep.js';

export interface ApiOptions {
  /** As they were given, for "Update now" and the status, which read the config file anew. */
  readonly options: SettingsOptions;
  readonly settings: Settings;
  readonly suggest: Suggest;
  /** Whether to follow logs and keep the archive current, with no click. */
  readonly updates: boolean;
}

/** What the page asks for every few seconds. It takes a query only for a new archive. */
export interface ServerState {
  /** Changes when a new archive is published. Null while there is none. */
  readonly version: string | null;
  /** There is no archive, or it holds no session. */
  readonly is_empty: boolean;
  readonly demo: boolean;
  /** The command line that starts this viewer again. */
  readonly command: string;
  readonly update: UpdateState;
  /** Sessions whose logs were written lately, or hold more than the archive does, by id. */
  readonly live: Readonly<Record<string, LiveMark>>;
  /** Why logs are not followed, or the archive is not kept current, though they should be. */
  readonly not_current: string | null;
  readonly source_labels: Readonly<Record<string, string>>;
}

const MOST_BODY_BYTES = 2 ** 20;

export function createApi({ options, settings, suggest, updates }: ApiOptions): Hono {
  const latest = new LatestArchive(settings);
  const known = new Recollection();
  const updater = new Updater(options);
  // On a machine with no history, the sample is there without a command before it.
  if (settings.demo && latest.version() === null) updater.start();

  const upkeep = new Upkeep({ ...options, db: settings.db });
  const live = new LiveSessions(latest, settings);
  if (updates && !settings.demo) live.follow(options, (due) => upkeep.want(due));

  const state = async (isSeen = true): Promise<ServerState> => ({
    live: await live.marks(isSeen),
    is_empty: (await latest.isEmpty()) && !live.hasPreview,
    version: latest.version(),
    not_current: live.fault ?? upkeep.fault,
    demo: settings.demo,
    command: suggest('ui'),
    update: updater.state,
    source_labels: Object.fromEntries(SOURCES.map(({ name, label }) => [name, label])),
  });

  const api = new Hono();
  api.use(
    bodyLimit({
      maxSize: MOST_BODY_BYTES,
      onError() {
        throw new HTTPException(413, { message: 'The body is over 1 MiB.' });
      },
    }),
  );

  api.route('/', archiveRoutes(latest, live));
  api.post('/sql', async (c) => {
    const job = { db: settings.db, sql: await requiredField(c, 'sql') };
    return c.body(await runSql(job, c.req.raw.signal), 200, { 'Content-Type': 'application/json; charset=utf-8' });
  });
  api.get('/schema', (c) => c.json(PUBLIC_VIEWS));
  api.get('/status', async (c) => {
    const foundNothing = updater.state.phase === 'done' && !updater.state.result.found_history;
    return c.json(await readStatus(options, suggest, foundNothing, known));
  });
  api.get('/staleness', async (c) => {
    // What a run is about to mend is not worth a banner that would come and go.
    await live.caughtUp();
    return c.json({
      sentence: upkeep.isBusy ? null : await latest.use(async (archive) => archive.staleness() ?? null),
    });
  });
  api.get('/state', async (c) => c.json(await state(c.req.query('hidden') === undefined)));
  api.post('/update', async (c) => {
    updater.start();
    return c.json(await state());
  });
  api.all('*', (c) => c.json({ error: `There is no route ${c.req.method} ${c.req.path}.` }, 404));
  return api;
}
