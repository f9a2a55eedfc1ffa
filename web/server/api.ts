import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { PUBLIC_VIEWS } from '../../library/archive/views.js';
import { diagnose } from '../../library/checks/doctor.js';
import type { Suggest } from '../../library/checks/fault.js';
import type { Settings, SettingsOptions } from '../../library/settings/settings.js';
import { SOURCES } from '../../sources/registry.js';
import { archiveRoutes } from './archive-routes.js';
import { LatestArchive } from './latest-archive.js';
import { requiredField } from './request.js';
import { runSql } from './sql-runner.js';
import type { UpdateState } from './update-process.js';
import { Updater } from './updater.js';

export interface ApiOptions {
  /** As they were given, for "Update now" and the status, which read the config file anew. */
  readonly options: SettingsOptions;
  readonly settings: Settings;
  readonly suggest: Suggest;
}

export interface LiveMark {
  /** Changes whenever the routes of the session may answer otherwise. */
  readonly revision: string;
  /** Its agent seems to be at work. */
  readonly active: boolean;
}

/** What the page asks for every few seconds. It takes no query to answer. */
export interface ServerState {
  /** Changes when a new archive is published. Null while there is none. */
  readonly version: string | null;
  readonly demo: boolean;
  readonly update: UpdateState;
  /** Sessions whose logs were written lately, or hold more than the archive does, by id. */
  readonly live: Readonly<Record<string, LiveMark>>;
  readonly source_labels: Readonly<Record<string, string>>;
}

const MOST_BODY_BYTES = 2 ** 20;

export function createApi({ options, settings, suggest }: ApiOptions): Hono {
  const latest = new LatestArchive(settings);
  const updater = new Updater(options);
  // On a machine with no history, the sample is there without a command before it.
  if (settings.demo && latest.version() === null) updater.start();

  const state = (): ServerState => ({
    version: latest.version(),
    demo: settings.demo,
    update: updater.state,
    live: {},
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

  api.route('/', archiveRoutes(latest));
  api.post('/sql', async (c) => {
    const job = { db: settings.db, sql: await requiredField(c, 'sql') };
    return c.body(await runSql(job, c.req.raw.signal), 200, { 'Content-Type': 'application/json; charset=utf-8' });
  });
  api.get('/schema', (c) => c.json(PUBLIC_VIEWS));
  api.get('/status', async (c) => c.json(await diagnose(options, suggest)));
  api.get('/state', (c) => c.json(state()));
  api.post('/update', (c) => {
    updater.start();
    return c.json(state());
  });
  api.all('*', (c) => c.json({ error: `There is no route ${c.req.method} ${c.req.path}.` }, 404));
  return api;
}
