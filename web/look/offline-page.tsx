import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';

/** Even if some text got past the escaping, it could neither run nor fetch. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/** A page that is one file. Its body is left open, so that more can be streamed into it. The build makes the stylesheets. */
export function offlineStart(title: string, stylesheet: 'report' | 'transcript', content: JSX.Element): string {
  const style = readFileSync(createRequire(import.meta.url).resolve(`#web/look/${stylesheet}.css`), 'utf8');
  const head = (
    <head>
      <meta charset="utf-8" />
      <meta http-equiv="Content-Security-Policy" content={POLICY} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <link rel="icon" href="data:," />
      <title>{title}</title>
      <style dangerouslySetInnerHTML={{ __html: style }} />
    </head>
  );
  return `<!doctype html>\n<html lang="en">${renderToString(head)}<body>${renderToString(content)}`;
}

export const OFFLINE_END = '</body></html>';
