// What a mode comes to: rows of the tables in docs/performance.md.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Figure } from './figures.js';

export interface Summary {
  /** The first names the row. */
  readonly cells: readonly string[];
  readonly isOver: boolean;
  /** The page has no such row, or one that sums up more. */
  readonly staysOffPage?: boolean;
}

const PROJECT = fileURLToPath(new URL('..', import.meta.url));
const PAGE = fileURLToPath(new URL('../docs/performance.md', import.meta.url));

export const markdownRow = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

export function summaryOfFigures(mode: string, figures: readonly Figure[]): Summary {
  const isOver = ([, measured, limit]: Figure): boolean => !(measured <= limit);
  const text = figures.map((figure) => {
    const [what, measured, limit] = figure;
    const number = measured.toFixed(measured < 50 ? 2 : 0);
    return `${what} ${isOver(figure) ? `**${number}**` : number} (${limit})`;
  });
  return { cells: [`\`${mode}\``, text.join('; ')], isOver: figures.some(isOver) };
}

/** The page, with this row in place of the one of its name. */
export function withRow(page: string, cells: readonly string[]): string {
  const lines = page.split('\n');
  const at = lines.findIndex((line) => line.startsWith('|') && line.split('|')[1]?.trim() === cells[0]);
  if (at < 0) throw new Error(`The page has no row ${cells[0]}.`);
  return lines.with(at, markdownRow(cells)).join('\n');
}

export function writeToPage(cells: readonly string[]): void {
  writeFileSync(PAGE, withRow(readFileSync(PAGE, 'utf8'), cells));
  // It lines up the columns, which the lint asks for.
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  execFileSync(process.execPath, [biome, 'format', '--write', PAGE], { cwd: PROJECT, stdio: 'pipe' });
}
