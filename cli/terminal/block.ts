import { fit, rowsOf } from '../../display/fit.js';
import { counted } from '../../display/format.js';
import { safeText } from '../../pipeline/text/safe-text.js';
import { style, terminalWidth } from './output.js';

export interface BlockOptions {
  readonly indent: string;
  /** In a terminal, a longer text keeps only this many lines of its start and of its end. */
  readonly keep?: readonly [head: number, tail: number] | undefined;
  /** How to see the lines between them. */
  readonly hint?: string;
  /** In a terminal, a long line is cut and not wrapped. */
  readonly cut?: boolean;
  /** A long line is left for the terminal to wrap, so that it can be copied as one. */
  readonly copyable?: boolean;
  /** Finds the lines that are `copyable` in a text that is otherwise wrapped. */
  readonly codeLines?: (text: string) => ReadonlySet<number>;
  /** Chooses the colour of a line. */
  readonly colour?: (line: string) => (text: string) => string;
}

/** Wrapping by words takes time in the square of a word's length, so longer lines are left to the terminal. */
const LONGEST_WRAPPED = 5000;

/** Stored text as safe, indented lines that fit the terminal. A pipe gets all of it, unwrapped. */
export function blockLines(
  text: string | null,
  { indent, keep, hint = '', cut, copyable, codeLines, colour }: BlockOptions,
): string[] {
  const body = safeText(text ?? '')
    .replace(/^\n+/, '')
    .trimEnd();
  if (body === '') return [];
  const lines = body.split('\n');
  const width = Math.max(10, terminalWidth() - indent.length);
  if (!Number.isFinite(width)) return lines.map((line) => line && indent + line);

  const code = codeLines?.(body);
  const laidOut = ([n, line]: [number, string]): string[] => {
    const spaced = line.replaceAll('\t', '    ');
    const rows = cut ? [fit(spaced, width)] : copyable || code?.has(n) ? [line] : wrapped(spaced, width);
    return rows.map((row) => row && indent + (colour?.(line)(row) ?? row));
  };
  const numbered = [...lines.entries()];
  const [head, tail] = keep ?? [lines.length, 0];
  const omitted = lines.length - head - tail;
  if (omitted < 3) return numbered.flatMap(laidOut);
  return [
    ...numbered.slice(0, head).flatMap(laidOut),
    indent + style.dim(fit(`… ${counted(omitted, 'more line')} ${hint}`.trimEnd(), width)),
    ...numbered.slice(lines.length - tail).flatMap(laidOut),
  ];
}

/** A line that is safe already, and may be coloured, on as many rows as it takes. The later ones are indented. */
export function hangingLines(line: string, indent: string): string[] {
  const width = Math.max(10, terminalWidth() - indent.length);
  return (Number.isFinite(width) ? wrapped(line, width) : [line]).map((row, n) => (n === 0 ? row : indent + row));
}

/** The rows of one line, each indented as the first is. */
function wrapped(line: string, width: number): string[] {
  if (2 * line.length <= width || line.length > LONGEST_WRAPPED) return [line];
  const margin = ' '.repeat(Math.min(line.length - line.trimStart().length, Math.floor(width / 2)));
  return rowsOf(line.trimStart(), width - margin.length).map((row) => margin + row);
}

export function diffColour(line: string): (text: string) => string {
  return line.startsWith('+') ? style.green : line.startsWith('-') ? style.red : style.dim;
}

/** The blocks that have any lines, with an empty line between each two. */
export function spacedLines(blocks: readonly (readonly string[])[]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, n) => (n === 0 ? block : ['', ...block]));
}
