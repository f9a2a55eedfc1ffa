import { grouped } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { SessionOutline } from '../../../query/transcript/results.js';
import { tableLines } from '../table.js';
import { textHead } from './head.js';

const COLUMNS = [
  { name: 'from', numeric: true },
  { name: 'commands', numeric: true },
  { name: 'failures', numeric: true },
  { name: 'edits', numeric: true },
  { name: 'prompt' },
];

export function outlineLines({ session, prompts }: SessionOutline): string[] {
  const rows = prompts.map(({ seq, commands, failures, edits, text }) => [
    `#${seq}`,
    ...[commands, failures, edits].map(grouped),
    safeLine(text ?? ''),
  ]);
  return [...textHead(session), '', ...tableLines(COLUMNS, rows)];
}
