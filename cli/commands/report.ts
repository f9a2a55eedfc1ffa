import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { isEmpty } from '../../display/figures.js';
import { counted } from '../../display/format.js';
import { homeHider } from '../../display/hidden-home.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { reportTarget, writeReport } from '../../web/report/report-file.js';
import { settingsOf } from '../context.js';
import { addExamples, addFilterOptions, jsonOption } from '../options.js';
import { print, printJson, warn } from '../terminal/output.js';
import { parquetOption, withViews } from '../views.js';

interface Flags extends FilterOptions {
  readonly out: string;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Write one HTML page of activity, cost, failing commands and edited files. It needs no network.')
    .option('--out <file>', 'where to write it; only you can read the file', 'deja-etl-report.html');
  addFilterOptions(command, { kind: false })
    .addOption(parquetOption())
    .addOption(jsonOption())
    .action(async (flags: Flags) => {
      const file = reportTarget(flags.out, (await settingsOf(command)).db);
      const total = await withViews(command, async (views) => {
        // The plotting library is slow to load, so it loads while DuckDB works, and never for help or a refusal.
        const [report, { reportPage }] = await Promise.all([views.report(flags), import('../../web/report/page.js')]);
        const hideHome = homeHider(null);
        const selection = hideHome(selectionOf(flags));
        writeReport(file, reportPage(hideHome(report), { selection, demo: views.isDemo, writtenAt: new Date() }));
        return report.totals;
      });
      if (isEmpty(total)) warn('No sessions were found, so the report is empty.');
      if (flags.json) return printJson({ file, total });
      await print([
        safeLine(`Wrote a report of ${counted(total.sessions, 'session')} to ${file}`),
        `Open it in a browser: ${pathToFileURL(file)}`,
      ]);
    });
  addExamples(command, 'report', 'report --project shop --since 2026-09 --out shop.html');
}

function selectionOf({ project, source, branch, since, until }: FilterOptions): string[] {
  return Object.entries({ project, source, branch, since, until }).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `${name} ${value}`),
  );
}
