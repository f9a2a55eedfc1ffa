import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { type Html, html } from './html.js';

/** Even if some text got past the escaping, it could neither run nor fetch. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/** The start of a page that is one file, up to its body. The build makes the stylesheets. */
export function offlineHead(title: string, stylesheet: 'report' | 'transcript'): Html {
  const style = readFileSync(createRequire(import.meta.url).resolve(`#web/look/${stylesheet}.css`), 'utf8');
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${{ markup: style }}</style>
</head>
`;
}
