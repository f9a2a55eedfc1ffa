import { posix } from 'node:path';
import { below, isAbsolute, slashed, withoutFileScheme } from '../../pipeline/paths/logged-paths.js';
import type { Project } from '../../pipeline/projects/projects.js';

/** A path as it is pasted from a stack trace or an IDE, without its scheme, its line number or a leading `./`. */
export function tidyPath(typed: string): string {
  const bare = withoutFileScheme(slashed(typed.trim())).replace(/(?::\d+){1,2}:?$|#L\d+(?:-L?\d+)?$|\(\d+,\d+\)$/, '');
  return posix.normalize(bare).replace(/(?<=.)\/$/, '');
}

/** Lines of a file, from 1, both included. */
export interface FileLines {
  readonly path: string;
  readonly from: number;
  readonly to: number;
}

/** Reads `FILE:42` and `FILE:40-60`, and what a stack trace or a link has for them: `:42:7`, `(42,7)` and `#L40-L60`. */
export function linesNamed(typed: string): FileLines | null {
  const text = typed.trim();
  const found = /:(\d+)(?:-(\d+)|:\d+)?:?$|#L(\d+)(?:-L?(\d+))?$|\((\d+),\d+\)$/.exec(text);
  if (!found?.index) return null;
  const from = Number(found[1] ?? found[3] ?? found[5]);
  return { path: tidyPath(text.slice(0, found.index)), from, to: Number(found[2] ?? found[4] ?? from) };
}

/** A stored path in full, where its project's folder is known. */
export function fullPath(path: string, { dir }: Pick<Project, 'dir'>): string {
  return posix.normalize(slashed(isAbsolute(path) || dir === null ? path : `${dir}/${path}`));
}

/** Whether `wanted`, a tidy path, names a stored file or a folder that holds it. A relative one is any end of a path. */
export function namesFile(wanted: string, path: string, project: Project): boolean {
  const full = fullPath(path, project);
  if (isAbsolute(wanted) && isAbsolute(full)) return below(wanted, full) !== null;
  const fold = (text: string): string => (/^[A-Za-z]:/.test(full) ? text.toLowerCase() : text);
  if (isAbsolute(wanted)) return namesCopy(wanted, path, project);
  return fold(`/${full}`).endsWith(fold(`/${wanted}`)) || fold(`/${slashed(path)}`).includes(fold(`/${wanted}/`));
}

/** Whether `wanted` is the same file in another checkout of the project: on another machine, or before a move. */
export function namesCopy(wanted: string, path: string, { name }: Project): boolean {
  return !isAbsolute(path) && wanted.endsWith(name === null ? `/${path}` : `/${name}/${path}`);
}
