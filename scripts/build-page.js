// Builds what runs in a browser: the viewer's page, and the stylesheets of the report and the HTML transcript.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { writeLicenses } from './licenses.js';

const PAGE = 'dist/web/page';
const COMMON = { bundle: true, minify: true, target: ['chrome123', 'firefox128', 'safari17.5'] };

// The names of the chunks change with their content.
rmSync(PAGE, { recursive: true, force: true });
const { metafile } = await build({
  ...COMMON,
  entryPoints: ['main.tsx', 'main.css', 'index.html', 'icon.svg'].map((name) => `web/page/${name}`),
  outdir: PAGE,
  format: 'esm',
  // The editor, the charts and the highlighter are fetched when they are first needed.
  splitting: true,
  alias: {
    react: 'preact/compat',
    'react-dom': 'preact/compat',
    'csv-stringify/sync': 'csv-stringify/browser/esm/sync',
  },
  loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
  metafile: true,
});
writeLicenses(`${PAGE}/licenses.txt`, Object.keys(metafile.inputs));

await build({
  ...COMMON,
  entryPoints: { report: 'web/report/report.css', transcript: 'web/transcript/document.css' },
  outdir: 'dist/web/look',
});
