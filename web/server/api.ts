import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import type { InternalArchive } from '../../library/archive/internal-archive.js';
import { PUBLIC_VIEWS } from '../../library/archive/views.js';
import { diagnose } from '../../library/checks/doctor.js';
import type { Suggest } from '../../library/checks/fault.js';
import { resumeAdvice } from '../../library/display/resume-advice.js';
import type { Settings, SettingsOptions } from '../../library/settings/settings.js';
import { SOURCES } from '../../sources/registry.js';
import { htmlTranscript } from './html-transcript.js';
import { LatestArchive } from './latest-archive.js';
import { optionsOf, requiredField, requiredParameter } from './request.js';
import { runSql } from './sql-runner.js';
import type { UpdateState } from './update-process.js';
import { Updater } from './updater.js';

export interface ApiOptions {
  /** As they were given, for "Update now" and the status, which read the config file anew. */
  readonly options: SettingsOptions;
  readonly settings: Settings;
  readonly suggest: Suggest;
}

/** What the page asks for every few seconds. It takes no query to answer. */
export interface ServerState {
  /** Changes when a new archive is published. Null while there is none. */
  readonly version: string | null;
  readonly demo: boolean;
  readonly update: UpdateState;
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
    source_labels: Object.fromEntries(SOURCES.map(({ name, label }) => [name, label])),
  });
  const read =
    (work: (archive: InternalArchive, c: Context) => Promise<object>) =>
    async (c: Context): Promise<Response> =>
      c.json(await latest.use((archive) => work(archive, c)));
  const idOf = (c: Context): string => c.req.param('id') ?? '';
  const sql = (format: 'json' | 'csv', type: string) => async (c: Context) => {
    const job = { db: settings.db, sql: await requiredField(c, 'sql'), format };
    return c.body(await runSql(job, c.req.raw.signal), 200, { 'Content-Type': `${type}; charset=utf-8` });
  };

  const api = new Hono();
  api.use(
    bodyLimit({
      maxSize: MOST_BODY_BYTES,
      onError() {
        throw new HTTPException(413, { message: 'The body is over 1 MiB.' });
      },
    }),
  );

  // These four are public: see docs/viewer.md.
  api.get(
    '/search',
    read((archive, c) => archive.search(requiredParameter(c, 'q'), optionsOf(c))),
  );
  api.get(
    '/sessions',
    read((archive, c) => archive.list(optionsOf(c))),
  );
  api.get(
    '/sessions/:id',
    read((archive, c) => archive.show(idOf(c), optionsOf(c))),
  );
  api.post('/sql', sql('json', 'application/json'));

  api.get(
    '/sessions/:id/map',
    read((archive, c) => archive.sessionMap(idOf(c))),
  );
  api.get(
    '/sessions/:id/find',
    read((archive, c) => archive.findInSession(idOf(c), requiredParameter(c, 'q'))),
  );
  api.get(
    '/choices',
    read((archive) => archive.choices()),
  );
  api.get(
    '/files',
    read((archive, c) => archive.editedFiles(c.req.query('q') ?? '', optionsOf(c))),
  );
  api.get(
    '/changes',
    read((archive, c) => archive.fileChanges(requiredParameter(c, 'path'), optionsOf(c))),
  );
  api.get(
    '/errors',
    read((archive, c) => archive.recurringErrors(optionsOf(c))),
  );
  api.post(
    '/fixes',
    read(async (archive, c) => archive.fix(await requiredField(c, 'error'), optionsOf(c))),
  );
  api.get(
    '/sessions/:id/resume',
    read(async (archive, c) => resumeAdvice(await archive.resumable(idOf(c)))),
  );
  api.get(
    '/sessions/:id/brief',
    read((archive, c) => archive.brief(idOf(c))),
  );
  api.get(
    '/sessions/:id/patch',
    read((archive, c) => archive.patch(idOf(c))),
  );
  api.get(
    '/stats',
    read((archive, c) => archive.stats(optionsOf(c))),
  );
  api.get('/sessions/:id/html', async (c) => c.html(await latest.use((archive) => htmlTranscript(archive, idOf(c)))));
  api.post('/sql/csv', sql('csv', 'text/csv'));
  api.get(
    '/staleness',
    read(async (archive) => ({ sentence: archive.staleness() ?? null })),
  );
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
