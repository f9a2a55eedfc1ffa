import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';

const FOLDER = dirname(createRequire(import.meta.url).resolve('#web/page/index.html'));

/** Serves the built page. Every view has an address of its own, and they all get the one HTML file. */
export function pageFiles(): Hono {
  const page = new Hono();
  // A route for each file, so that no request names a path on the disk.
  for (const name of readdirSync(FOLDER)) {
    const headers = { 'Content-Type': getMimeType(name) ?? 'text/plain' };
    page.get(`/assets/${name}`, (c) => c.body(readFileSync(join(FOLDER, name)), 200, headers));
  }
  page.get('/assets/*', (c) => c.json({ error: 'The page has no such file.' }, 404));
  page.get('*', (c) => c.html(readFileSync(join(FOLDER, 'index.html'), 'utf8')));
  page.all('*', (c) => c.json({ error: 'The page can only be read.' }, 405, { Allow: 'GET, HEAD' }));
  return page;
}
