import { codeLines } from '../../../display/code-blocks.js';
import { commandEnding, type Ending, entryLabel, shownText } from '../../../display/entry-label.js';
import { hasTraits } from '../../../pipeline/kinds.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { TranscriptEntry } from '../../../query/sessions/results.js';
import { type BlockOptions, blockLines, diffColour, hangingLines } from '../block.js';
import { style } from '../output.js';
import { fitted } from '../results/heading.js';

const INDENT = '    ';
const OUTPUT = `${INDENT}  `;

/**
 * Unless `full`, a terminal gets only the ends of long output, diffs and attachments. What was said is always whole.
 * A sub-agent's steps are indented under its name.
 */
export function textEntry(entry: TranscriptEntry, previous: TranscriptEntry | undefined, full: boolean): string[] {
  const { subagent } = entry;
  if (subagent === null) return ['', ...entryLines(entry, '', full)];
  const name = fitted(style.magenta(`${INDENT}↳ sub-agent ${safeLine(subagent)}`));
  const opening = subagent === previous?.subagent ? [] : ['', name];
  return [...opening, '', ...entryLines({ ...entry, subagent: null }, INDENT, full)];
}

function entryLines(entry: TranscriptEntry, margin: string, full: boolean): string[] {
  const text = shownText(entry);
  const { kind, output, diff, seq } = entry;
  const { name, subject, notes } = entryLabel(entry);
  const [indent, deeper] = [margin + INDENT, margin + OUTPUT];
  const ends = (head: number, tail: number): Partial<BlockOptions> =>
    full ? {} : { keep: [head, tail], hint: '(--full)' };
  const bulk = { indent: deeper, cut: !full, copyable: true, colour: () => style.dim, ...ends(6, 14) };
  const number = `#${seq}`.padEnd(INDENT.length - 1);
  const remarks = safeLine([...(entry.by_person ? ['you ran this'] : []), ...notes].join(' · '));

  if (kind === 'command') {
    const [first = '', ...rest] = commandLines(text, entry, {
      indent: margin + ' '.repeat(number.length + 1),
      copyable: true,
      ...ends(20, 5),
    });
    return [
      `${margin}${style.dim(number)} ${first.trimStart()}`,
      ...rest,
      ...blockLines(remarks && `(${remarks})`, { indent: deeper }),
      ...blockLines(output, bulk),
    ];
  }
  const paint = kind === 'failure' ? style.red : hasTraits(kind, 'person', 'message') ? style.cyan : String;
  const heading = [style.dim(number), style.bold(paint(name)), safeLine(subject ?? ''), remarks && style.dim(remarks)];
  const body =
    kind === 'attachment'
      ? bulk
      : { indent, ...(kind === 'tool' ? { copyable: true, ...ends(20, 5) } : { codeLines }) };
  return [
    ...hangingLines(heading.filter(Boolean).join(' '), indent).map((row, n) => (n === 0 ? margin + row : row)),
    ...blockLines(text, body),
    ...blockLines(output, kind === 'question' ? { indent: deeper } : bulk),
    ...blockLines(diff, { indent, cut: !full, copyable: true, colour: diffColour, ...ends(40, 0) }),
  ];
}

/** `$ command → exit N`, on as many lines as the command takes. */
export function commandLines(command: string | null, ended: Ending, options: BlockOptions): string[] {
  const ending = safeLine(commandEnding(ended));
  const text = (command ?? '').trim().replace(/\r\n?|\n/g, '\n  ');
  const lines = blockLines(`$ ${text}${text.includes('\n') ? '\n ' : ''} ${ending}`, options);
  const paint = { passed: style.green, failed: style.red, unknown: style.yellow }[ended.outcome ?? 'unknown'];
  return lines.map((line) => (line.endsWith(ending) ? line.slice(0, -ending.length) + paint(ending) : line));
}
