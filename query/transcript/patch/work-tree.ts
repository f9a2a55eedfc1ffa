import { type DiffLine, formatHunks, type Hunk, sideOf } from '../../../pipeline/text/hunks.js';
import { KnownText } from './known-text.js';

/** An edit whose diff can be trusted. */
export interface Edit {
  /** `create`, `modify`, `rename` or `delete`. */
  readonly change: string | null;
  readonly path: string;
  /** Differs from `path` only for a rename. */
  readonly oldPath: string;
  readonly hunks: readonly Hunk[];
}

interface File {
  /** Its path before the session. Null if the session made it. */
  readonly origin: string | null;
  /** Its path now. Null once it is deleted. */
  path: string | null;
  readonly text: KnownText;
}

const UNLOGGED = 'the file was changed in a way that the session did not log';
export const UNPLACED = 'the log does not have its exact lines';
const TEXT_UNKNOWN = 'the log does not have the text that it removed';

/** The files that a session touched. Git cannot undo several patches of one file, so each file's edits become one. */
export class WorkTree {
  readonly #files: File[] = [];
  /** The file that is at each path, or that was deleted there. Null where one was moved away. */
  readonly #atPath = new Map<string, File | null>();

  /** Makes the edit, or else changes nothing and says why not. */
  apply({ change, path, oldPath, hunks }: Edit): string | null {
    const known = this.#atPath.get(oldPath);
    if (change !== 'create' && known !== undefined && !known?.path) return UNLOGGED;
    const isNew = change === 'create';
    const file = known ?? { origin: isNew ? null : oldPath, path, text: new KnownText(isNew) };
    const overwritten = path === oldPath ? null : this.#atPath.get(path);
    if (overwritten?.path && !overwritten.text.whole()) return TEXT_UNKNOWN;

    const exact = exactHunks(change, hunks, file.text);
    if (typeof exact === 'string') return exact;
    if (!file.text.apply(exact)) return UNLOGGED;
    if (overwritten?.path) this.apply({ change: 'delete', path, oldPath: path, hunks: [] });
    if (!known) this.#files.push(file);
    file.path = change === 'delete' ? null : path;
    this.#atPath.set(oldPath, null).set(path, file);
    return null;
  }

  /** What all the edits add up to, as `git diff` would print it. */
  patch(): string {
    // A path must be vacated before another file takes it. Git undoes a patch from its end, so this holds both ways.
    const rank = ({ origin, path }: File): number => (path === null ? 0 : origin === null ? 2 : 1);
    return this.#files
      .toSorted((a, b) => rank(a) - rank(b))
      .map(filePatch)
      .join('');
  }
}

/** The edit as hunks with line numbers. What the log leaves unsaid can be filled in where the whole text is known. */
function exactHunks(change: string | null, hunks: readonly Hunk[], text: KnownText): readonly Hunk[] | string {
  if (change === 'create' || (change === 'delete' && hunks.length === 0)) {
    const whole = text.whole();
    if (!whole) return TEXT_UNKNOWN;
    const removed = whole.map((line): DiffLine => ({ mark: '-', text: line }));
    return [{ at: 0, lines: [...removed, ...hunks.flatMap(({ lines }) => lines)] }];
  }
  return hunks.every(({ at }) => at !== null) ? hunks : (placed(hunks, text.whole()) ?? UNPLACED);
}

/** Numbers the hunks of an `apply_patch` call, if each fits the file in just one place. */
function placed(hunks: readonly Hunk[], whole: readonly string[] | null): Hunk[] | null {
  // What that tool does with CRLF, and with a last line that has no ending, differs between agents.
  if (!whole || whole.some((line) => !line.endsWith('\n') || line.endsWith('\r\n'))) return null;
  const text = `\n${whole.join('')}`;
  const lines: DiffLine[] = [];
  let reached = 0;
  const keepUpTo = (end: number): void => {
    for (const line of whole.slice(reached, end)) lines.push({ mark: ' ', text: line });
  };
  for (const hunk of hunks) {
    const found = sideOf(hunk.lines, '-');
    const passage = `\n${found.join('')}`;
    const index = text.indexOf(passage);
    if (index < 0 || text.includes(passage, index + 1)) return null;
    const at = text.slice(0, index).split('\n').length - 1;
    if (at < reached) return null;
    keepUpTo(at);
    for (const line of hunk.lines) lines.push(line);
    reached = at + found.length;
  }
  keepUpTo(whole.length);
  return [{ at: 0, lines }];
}

function filePatch({ origin, path, text }: File): string {
  const hunks = formatHunks(text.hunks());
  const [from, to] = [origin ?? path, path ?? origin];
  if (from === null || to === null || (origin === path && hunks === '')) return '';
  const head = [`diff --git ${quoted(`a/${from}`)} ${quoted(`b/${to}`)}`];
  if (origin === null) head.push('new file mode 100644');
  else if (path === null) head.push('deleted file mode 100644');
  else if (from !== to) head.push(`rename from ${quoted(from)}`, `rename to ${quoted(to)}`);
  if (hunks !== '') head.push(`--- ${sideName('a', origin)}`, `+++ ${sideName('b', path)}`);
  return `${head.join('\n')}\n${hunks}`;
}

/** A tab marks the end of a name that holds a space. */
function sideName(prefix: string, path: string | null): string {
  return path === null ? '/dev/null' : quoted(`${prefix}/${path}`) + (path.includes(' ') ? '\t' : '');
}

/** Git's quoting, for a name that it could otherwise misread. */
function quoted(name: string): string {
  if (!/["\\\p{Cc}]|^ | $/u.test(name)) return name;
  const octal = (character: string): string =>
    Array.from(Buffer.from(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return `"${name.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, octal)}"`;
}
