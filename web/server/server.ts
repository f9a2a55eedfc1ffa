// The build makes a bundle of its own of this file, so that no other command loads any of it.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer, type HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { type ApiOptions, createApi } from './api.js';
import { contentPolicy, LOOPBACK, ownPageOnly, requireToken } from './guards.js';
import { pageFiles } from './page-files.js';

export { default as openInBrowser } from 'open';

export interface ViewerOptions extends ApiOptions {
  /** Hears of the server's own bugs. */
  onFailure(error: Error): void;
}

export interface Viewer {
  /** Starts to listen, and returns the address with its token. Port 0 takes a free one. */
  listen(port: number): Promise<string>;
}

export function createViewer(options: ViewerOptions): Viewer {
  const token = randomBytes(24).toString('base64url');
  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(contentPolicy, ownPageOnly, (c, next) => {
      // History must not reach the browser's cache, where `forget` cannot erase it.
      c.header('Cache-Control', 'no-store');
      return next();
    })
    .use('/api/*', requireToken(token))
    .route('/api', createApi(options))
    .route('/', pageFiles())
    .onError((error, c) => errorReply(error, c, options));
  const server = createAdaptorServer({ fetch: app.fetch, hostname: LOOPBACK });
  return {
    async listen(port) {
      await once(server.listen(port, LOOPBACK), 'listening');
      return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`;
    },
  };
}

function errorReply(error: Error, c: Context<{ Bindings: HttpBindings }>, { onFailure }: ViewerOptions): Response {
  if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
  if (error instanceof UserError) return c.json({ error: error.message }, error instanceof NotFoundError ? 404 : 400);
  // The client hung up in the middle of its body.
  if (error === c.env.incoming.errored) return c.json({ error: 'The request was cut off.' }, 400);
  onFailure(error);
  return c.json({ error: 'deja-etl failed unexpectedly. Its terminal has the details.' }, 500);
}
