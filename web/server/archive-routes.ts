import { type Context, Hono } from 'hono';
import { withMarkdown } from '../../display/lessons-markdown.js';
import type { Archive } from '../../library/archive/archive.js';
import { resumeAdvice } from '../../library/resume-advice.js';
import { warnOnce } from '../../library/warn-once.js';
import { findMatches } from '../transcript/find-matches.js';
import { excerptOf, leadsOf } from './file-requests.js';
import { htmlTranscript } from './html-transcript.js';
import type { LatestArchive } from './latest-archive.js';
import type { LiveSessions } from './live-sessions.js';
import { namedSession } from './named-session.js';
import { overviewRequest } from './overview-request.js';
import { optionsOf, requiredField, requiredParameter } from './request.js';

type Answer = (archive: Archive, c: Context) => Promise<object>;

const idOf = (c: Context): string => c.req.param('id') ?? '';

const ANSWERS: Readonly<Record<string, Answer>> = {
  // These two are public, as `GET /sessions` and `POST /sql` are: see docs/viewer.md.
  'GET /search': (archive, c) =>
    archive.search(requiredParameter(c, 'q'), {
      ...optionsOf(c),
      meaning: c.req.query('meaning') !== 'false',
      onWarning: warnOnce,
    }),
  'GET /sessions/:id': (archive, c) => archive.show(idOf(c), optionsOf(c)),

  'GET /sessions/:id/map': (archive, c) => archive.sessionMap(idOf(c)),
  'GET /sessions/:id/find': async (archive, c) =>
    findMatches(await archive.streamTranscript(idOf(c)), requiredParameter(c, 'q'), c.req.raw.signal),
  'GET /sessions/:id/resume': async (archive, c) => resumeAdvice(await archive.resumable(idOf(c))),
  'GET /sessions/:id/brief': (archive, c) => archive.brief(idOf(c)),
  'GET /sessions/:id/patch': (archive, c) => archive.patch(idOf(c)),
  'GET /sessions/:id/label': (archive, c) => namedSession(archive, idOf(c)),
  'GET /choices': (archive) => archive.choices(),
  'GET /files': (archive, c) => archive.editedFiles(c.req.query('q') ?? '', optionsOf(c)),
  'GET /changes': (archive, c) => archive.fileChanges(requiredParameter(c, 'path'), optionsOf(c)),
  'GET /why': (archive, c) => archive.locateWhy(requiredParameter(c, 'target'), { ...optionsOf(c), ...leadsOf(c) }),
  'GET /sessions/:id/whole': (archive, c) => archive.wholeText(idOf(c), excerptOf(c)),
  'GET /lessons': async (archive, c) => withMarkdown(await archive.lessons(optionsOf(c))),
  'GET /errors': (archive, c) => archive.recurringErrors(optionsOf(c)),
  'POST /fixes': async (archive, c) => archive.fix(await requiredField(c, 'error'), optionsOf(c)),
  'GET /overview': (archive, c) => archive.overview(...overviewRequest(c)),
};

/** The routes that read the open archive. */
export function archiveRoutes(latest: LatestArchive, live: LiveSessions): Hono {
  const routes = new Hono();
  /** The routes of a session that is live read its preview. */
  const use = <Result>(c: Context, work: (archive: Archive) => Promise<Result>): Promise<Result> =>
    idOf(c) === '' ? latest.use(work) : live.useSession(idOf(c), work);
  for (const [route, answer] of Object.entries(ANSWERS)) {
    const [method = '', path = ''] = route.split(' ');
    routes.on(method, path, async (c) => c.json(await use(c, (archive) => answer(archive, c))));
  }
  routes.get('/sessions', async (c) => c.json(await live.list(optionsOf(c))));
  return routes.get('/sessions/:id/html', async (c) =>
    c.html(await use(c, (archive) => htmlTranscript(archive, idOf(c)))),
  );
}
