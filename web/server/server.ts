// The build makes a bundle of its own of this file, so that no other command loads any of it.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { createAdaptorServer, type HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { ADDRESS_TOO_LONG, MOST_ADDRESS_BYTES } from './address-limit.js';
import { type ApiOptions, createApi } from './api.js';
import { contentPolicy, LOOPBACK, limitAddress, ownPageOnly, requireToken } from './guards.js';
import { pageFiles } from './page-files.js';

export { default as openInBrowser } from 'open';

/** The address is a part of the head, and a client may repeat it in `Referer`. */
const MOST_HEADER_BYTES = 2 * MOST_ADDRESS_BYTES + 2 ** 16;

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
    .use('/api/*', requireToken(token), limitAddress)
    .route('/api', createApi(options))
    .route('/', pageFiles())
    .onError((error, c) => errorReply(error, c, options));
  const server = createAdaptorServer({
    fetch: app.fetch,
    hostname: LOOPBACK,
    serverOptions: { maxHeaderSize: MOST_HEADER_BYTES },
  });
  server.on('clientError', refuseUnread);
  return {
    async listen(port) {
      await once(server.listen(port, LOOPBACK), 'listening');
      return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`;
    },
  };
}

/** Node's own answer to a request that it cannot read has no body. */
function refuseUnread({ code }: NodeJS.ErrnoException, socket: Duplex): void {
  const [status, error] =
    code === 'HPE_HEADER_OVERFLOW'
      ? ['414 URI Too Long', ADDRESS_TOO_LONG]
      : ['400 Bad Request', 'The request could not be read.'];
  if (!socket.writable) return;
  const body = JSON.stringify({ error });
  const head = `Connection: close\r\nContent-Type: application/json\r\nContent-Length: ${body.length}`;
  socket.end(`HTTP/1.1 ${status}\r\n${head}\r\n\r\n${body}`);
}

function errorReply(error: Error, c: Context<{ Bindings: HttpBindings }>, { onFailure }: ViewerOptions): Response {
  if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
  if (error instanceof UserError) return c.json({ error: error.message }, error instanceof NotFoundError ? 404 : 400);
  // The client hung up in the middle of its body.
  if (error === c.env.incoming.errored) return c.json({ error: 'The request was cut off.' }, 400);
  onFailure(error);
  return c.json({ error: 'deja-etl failed unexpectedly. Its terminal has the details.' }, 500);
}
