import { type Command, Option } from 'commander';
import type { Archive } from '../../library/archive/archive.js';
import { DEFAULT_LIMITS, startOf } from '../../library/archive/options.js';
import { NotFoundError } from '../../pipeline/errors.js';
import type { FilterOptions } from '../../query/filter-options.js';
import type { Transcript, TranscriptEntry, TranscriptSession } from '../../query/sessions/results.js';
import { withArchive } from '../context.js';
import { addExamples, addFilterOptions, limitOption } from '../options.js';
import { print, printJson, warn } from '../terminal/output.js';
import { markdownEntry, markdownHead } from '../terminal/transcript-markdown.js';
import { textEntry, textHead } from '../terminal/transcript-text.js';

interface Flags extends FilterOptions {
  readonly from?: number | string;
  readonly limit?: number;
  readonly format: 'text' | 'markdown' | 'html' | 'json';
  readonly full?: boolean;
}

const PAGE = 500;
const ALL = DEFAULT_LIMITS.show;

export function define(command: Command): void {
  command
    .argument('<id>', 'a session id, a unique start or end of one, or an entry_id')
    .option('--from <seq|entry_id>', 'start at this entry, such as a search hit', startOf)
    .addOption(limitOption(ALL).default(ALL, 'all'))
    .addOption(
      new Option('--format <format>', 'how to print it').choices(['text', 'markdown', 'html', 'json']).default('text'),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('--full', 'in a terminal, do not shorten long output and diffs');
  addFilterOptions(command).action((id: string, flags: Flags) =>
    withArchive(command, (archive) => show(archive, id, flags)),
  );
  addExamples(
    command,
    'show 140237-p7qx --from 5',
    'show 140237-p7qx --kind prompt,result',
    'show 140237-p7qx --format markdown > session.md',
    'show 140237-p7qx --format html > session.html',
  );
}

async function show(archive: Archive, id: string, flags: Flags): Promise<void> {
  const { from, format, limit = ALL, full = false } = flags;
  let page = await archive.show(id, { ...flags, limit: format === 'json' ? limit : Math.min(limit, PAGE) });
  const { session, entries } = page;
  if (entries.length === 0) throw new NotFoundError(emptyMessage(page, from));
  if (format === 'json') return printJson(page);

  // The entry that was asked for is shown whole, since a search hit can lie anywhere in it.
  const asked = from !== undefined || entries[0]?.entry_id === id ? entries[0] : undefined;
  const layout = await layoutOf(format, (entry) => full || entry === asked);
  await print(layout.head(session));
  let previous: TranscriptEntry | undefined;
  for (let left = limit; ; ) {
    for (const entry of page.entries) {
      await print(layout.entry(entry, previous));
      previous = entry;
    }
    left -= page.entries.length;
    if (page.next === null || left === 0) break;
    page = await archive.show(session.session_id, { ...flags, from: page.next, limit: Math.min(left, PAGE) });
  }
  if (layout.end) await print(layout.end);
  if (page.next !== null) warn(`\nThere is more: add --from ${page.next}.`);
}

interface Layout {
  head(session: TranscriptSession): string | readonly string[];
  entry(entry: TranscriptEntry, previous: TranscriptEntry | undefined): string | readonly string[];
  readonly end?: string;
}

async function layoutOf(format: Flags['format'], isWhole: (entry: TranscriptEntry) => boolean): Promise<Layout> {
  if (format === 'markdown') return { head: markdownHead, entry: markdownEntry };
  if (format !== 'html') return { head: textHead, entry: (entry) => textEntry(entry, isWhole(entry)) };
  const { htmlHead, htmlEntry, HTML_END } = await import('../../web/transcript/document.js');
  return { head: htmlHead, entry: htmlEntry, end: HTML_END };
}

function emptyMessage({ session: { session_id, entry_count } }: Transcript, from: Flags['from']): string {
  return typeof from === 'number' && from >= entry_count
    ? `The session ${session_id} has no entry ${from}: its last is ${entry_count - 1}.`
    : `No entry of the session ${session_id} passes the filters.`;
}
