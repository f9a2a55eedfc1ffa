import type { Command } from 'commander';
import { byteSize, counted, localMinute } from '../../display/format.js';
import { withArchive } from '../context.js';
import { addExamples, addResultOptions, type ResultFlags } from '../options.js';
import { EXIT, print, printJson, style, warn } from '../terminal/output.js';
import { tableLines } from '../terminal/table.js';

const COLUMNS = [
  { name: 'when', whole: true },
  { name: 'told', whole: true },
  { name: 'hook' },
  { name: 'note' },
  { name: 'bytes', numeric: true },
  { name: 'cites' },
];

export function define(command: Command): void {
  addResultOptions(command, 'recalled').action((flags: ResultFlags) =>
    withArchive(command, async (archive) => {
      const result = await archive.recalled(flags);
      const { notes, total, total_bytes } = result;
      if (total === 0) process.exitCode = EXIT.nothingFound;
      if (flags.json) return printJson(result);
      if (total === 0)
        return warn('No note from a hook was found. Hooks come with `deja-etl install claude-auto` and its like.');
      const rows = notes.map(({ told_at, source, session_id, subagent, hook, kind, bytes, cites }) => [
        localMinute(told_at),
        (session_id ?? source) + (subagent === null ? '' : ' (sub-agent)'),
        hook,
        kind ?? '',
        String(bytes),
        cites.map((cited) => cited.session_id).join(', '),
      ]);
      const more = total > notes.length ? ' Raise --limit to see them all.' : '';
      await print([
        ...tableLines(COLUMNS, rows),
        '',
        style.dim(`${counted(total, 'note')}, ${byteSize(total_bytes)}.${more}`),
      ]);
    }),
  );
  addExamples(command, 'recalled --since 12h', 'recalled --project . --json');
}
