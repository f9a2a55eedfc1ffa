import { type Command, Option } from 'commander';
import type { Archive } from '../../library/archive/archive.js';
import { DEFAULT_LIMITS, type PatchOptions, startOf } from '../../library/archive/options.js';
import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { TranscriptSession } from '../../query/sessions/results.js';
import { withArchive } from '../context.js';
import { addExamples, addFilterOptions, limitOption } from '../options.js';
import { EXIT, print, printJson, warn, write, writeVerbatim } from '../terminal/output.js';
import { layoutOf, type TranscriptFormat } from '../terminal/transcript/layouts.js';
import { outlineLines } from '../terminal/transcript/outline.js';

const FORMATS = ['text', 'markdown', 'html', 'json', 'brief', 'code', 'patch'] as const;

interface Flags extends PatchOptions {
  readonly format: (typeof FORMATS)[number];
  readonly outline?: boolean;
  readonly json?: boolean;
  readonly full?: boolean;
}

/** Entries are written this many characters at a time, since a write costs more than a small entry does. */
const CHUNK_CHARACTERS = 16_000;

export function define(command: Command): void {
  command
    .argument('<id>', 'a session id, a unique start or end of one, an entry_id, or latest')
    .option('--from <seq|entry_id>', 'start at this entry, such as a search hit', startOf)
    .addOption(limitOption(DEFAULT_LIMITS.show).default(DEFAULT_LIMITS.show, 'all'))
    .addOption(
      new Option(
        '--format <format>',
        'a transcript, a brief to hand over, the code of answers, or the edits as a patch',
      )
        .choices(FORMATS)
        .default('text'),
    )
    .option('--outline', 'only the prompts, each with its counts of commands, failures and edits')
    .option('--path <path>', 'with --format patch, only this file or folder')
    .addOption(
      new Option('--json', 'print the transcript, outline, brief, code or patch as JSON').implies({ format: 'json' }),
    )
    .option('--full', 'in a terminal, do not shorten long output and diffs');
  addFilterOptions(command).action((id: string, flags: Flags) => {
    checkFlags(flags);
    return withArchive(command, (archive) => show(archive, id, flags));
  });
  addExamples(
    command,
    'show 140237-p7qx --from 5',
    'show 140237-p7qx --outline',
    'show 140237-p7qx --kind prompt,result',
    'show 140237-p7qx --format brief',
    'show 140237-p7qx --format patch > session.patch',
    'show 140237-p7qx --format markdown > session.md',
    'show 140237-p7qx --format html > session.html',
  );
}

function checkFlags({ format, outline, path }: Flags): void {
  if (path !== undefined && format !== 'patch') throw new UserError('--path goes only with --format patch.');
  if (outline && format !== 'text' && format !== 'json') {
    throw new UserError(`--outline prints text or JSON, and does not go with --format ${format}.`);
  }
}

function show(archive: Archive, id: string, flags: Flags): Promise<void> {
  if (flags.outline) return showOutline(archive, id, flags);
  if (flags.format === 'brief') return showBrief(archive, id, flags);
  if (flags.format === 'code') return showCode(archive, id, flags);
  if (flags.format === 'patch') return showPatch(archive, id, flags);
  return showTranscript(archive, id, flags, flags.format);
}

async function showTranscript(archive: Archive, id: string, flags: Flags, format: TranscriptFormat): Promise<void> {
  const isShared = format === 'html' || format === 'markdown';
  const { session, entries, next } = await archive[isShared ? 'sharedTranscript' : 'streamTranscript'](id, flags);
  const first = await entries.next();
  if (first.done) throw nothingIn(session, flags, `No entry of the session ${session.session_id} passes the filters.`);

  // The entry that was asked for is shown whole, since a search hit can lie anywhere in it.
  const asked = flags.from !== undefined || first.value.entry_id === id ? first.value : undefined;
  const layout = await layoutOf(format, (entry) => flags.full || entry === asked);
  let previous = first.value;
  let chunk = layout.head(session) + layout.entry(previous, undefined);
  for await (const entry of entries) {
    if (chunk.length >= CHUNK_CHARACTERS) {
      await write(chunk);
      chunk = '';
    }
    chunk += layout.entry(entry, previous);
    previous = entry;
  }
  await write(chunk + layout.end(next));
  if (next !== null && format !== 'json') warn(`\nThere is more: add --from ${next}.`);
}

async function showOutline(archive: Archive, id: string, flags: Flags): Promise<void> {
  const outline = await archive.outline(id, flags);
  if (outline.prompts.length === 0) throw nothingIn(outline.session, flags, 'There is no prompt to outline.');
  if (flags.format === 'json') return printJson(outline);
  await print(outlineLines(outline));
}

async function showBrief(archive: Archive, id: string, flags: Flags): Promise<void> {
  const brief = await archive.brief(id, flags);
  await (flags.json ? printJson(brief) : write(brief.markdown));
}

async function showCode(archive: Archive, id: string, flags: Flags): Promise<void> {
  const found = await archive.code(id, flags);
  if (found.blocks.length === 0) throw nothingIn(found.session, flags, 'No answer has a code block.');
  if (flags.json) return printJson(found);
  // A block that was cut off may lack its last line ending.
  await writeVerbatim(found.blocks.map(({ code }) => (/[\r\n]$/.test(code) ? code : `${code}\n`)).join(''));
}

async function showPatch(archive: Archive, id: string, flags: Flags): Promise<void> {
  const result = await archive.patch(id, flags);
  const { session, patch, edits, left_out, line_endings_unknown } = result;
  if (edits + left_out.length === 0) {
    throw nothingIn(session, flags, `There is no edit${flags.path === undefined ? '' : ` of ${flags.path}`} to print.`);
  }
  if (left_out.length > 0) process.exitCode = EXIT.incomplete;
  for (const { seq, path, reason } of left_out) warn(safeLine(`Left out #${seq} ${path}: ${reason}.`));
  if (line_endings_unknown.length > 0) {
    const files = safeLine(line_endings_unknown.join(', '));
    warn(`An earlier release archived these without their line endings, which are taken to be LF: ${files}`);
  }
  if (patch === '' && edits > 0) warn('The edits add up to no change.');
  await (flags.json ? printJson(result) : writeVerbatim(patch));
}

/** A start beyond the session's end is the likelier cause, and is named first. */
function nothingIn({ session_id, entry_count }: TranscriptSession, { from }: Flags, otherwise: string): NotFoundError {
  const isBeyond = typeof from === 'number' && from >= entry_count;
  return new NotFoundError(
    isBeyond ? `The session ${session_id} has no entry ${from}: its last is ${entry_count - 1}.` : otherwise,
  );
}
