import { createHash, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { ADDRESS_TOO_LONG, MOST_ADDRESS_BYTES } from './address-limit.js';

export const LOOPBACK = '127.0.0.1';

/** Another site can point its own name at this address, or have a browser send a request here. Both are refused. */
export const ownPageOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = (c, next) => {
  const port = c.env.incoming.socket.localPort;
  const own = [LOOPBACK, 'localhost'].map((name) => new URL(`http://${name}:${port}`));
  const { host, origin } = c.req.header();
  if (!own.some((url) => url.host === host)) {
    throw new HTTPException(403, { message: `The viewer answers only at ${LOOPBACK}:${port}.` });
  }
  if (origin !== undefined && !own.some((url) => url.origin === origin)) {
    throw new HTTPException(403, { message: 'The viewer answers only its own page.' });
  }
  return next();
};

/** The token travels in a header. A cookie would also go to every other server on this machine. */
export function requireToken(token: string): MiddlewareHandler {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  const expected = digest(token);
  return (c, next) => {
    const [, given = ''] = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '') ?? [];
    if (timingSafeEqual(digest(given), expected)) return next();
    c.header('WWW-Authenticate', 'Bearer');
    throw new HTTPException(401, {
      message: 'The token is missing or wrong. Open the address that `deja-etl ui` printed.',
    });
  };
}

export const limitAddress: MiddlewareHandler = (c, next) => {
  if (c.req.url.length > MOST_ADDRESS_BYTES) throw new HTTPException(414, { message: ADDRESS_TOO_LONG });
  return next();
};

/** The page can load nothing from elsewhere. The editor and the charts write style elements of their own. */
export const contentPolicy = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'", "'unsafe-inline'"],
    fontSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
  strictTransportSecurity: false,
});
