import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { UserError } from '../../../pipeline/errors.js';
import { lineAt, lineEndingOf } from './blocks.js';

// Edits splice the text at positions from jsonc-parser's tree. Its own `modify` will not do: it reformats the
// neighbouring lines, deletes the comments beside a removed member, and breaks `[a,b]` when removing `b`.

/** The text with an empty object added, if it holds only space and comments. */
function withRoot(text: string): string {
  if (settingsOf(text)) return text;
  const eol = lineEndingOf(text);
  return `${text}${text === '' || text.endsWith('\n') ? '' : eol}{}${eol}`;
}

/** The top-level object; undefined if the text holds only space and comments. */
export function settingsOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const lines = text.slice(0, error.offset).split('\n');
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    throw new UserError(`is not valid JSON: ${cause.toLowerCase()} at ${place}. Mend it and try again.`);
  }
  if (root && root.type !== 'object') throw new UserError('does not hold a JSON object. Mend it and try again.');
  return root;
}

/** The value of a key. Parsers disagree about a repeated key, so that is refused. */
export function member(object: Node | undefined, key: string): Node | undefined {
  const found = object?.type === 'object' ? object.children?.filter((pair) => pair.children?.[0]?.value === key) : [];
  if (found && found.length > 1) throw new UserError(`has the key "${key}" twice. Merge the two and try again.`);
  return found?.[0]?.children?.[1];
}

export function valueAt(text: string, path: readonly string[]): unknown {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

function nodeAt(text: string, path: readonly string[]): Node | undefined {
  return path.reduce(member, settingsOf(text));
}

/** The line of the first comment or trailing comma, which strict JSON does not allow. */
export function firstLaxLine(text: string): number | undefined {
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: true, allowEmptyContent: true });
  return errors[0] && lineAt(text, errors[0].offset);
}

/** Sets the value at a path of keys, making the objects on the way. An equal value keeps its layout. */
export function withValue(text: string, path: readonly string[], value: unknown): string {
  return edit(text, path, value, (node) => {
    if (JSON.stringify(getNodeValue(node)) === JSON.stringify(value)) return text;
    return withReplaced(text, node, value);
  });
}

/** Adds an item to the list at a path of keys, making the list if need be. */
export function withItem(text: string, path: readonly string[], item: unknown): string {
  return edit(text, path, [item], (list) => {
    if (list.type !== 'array')
      throw new UserError(`has a "${path.join('.')}" that is not a list. Mend it and try again.`);
    return append(text, list, '', item);
  });
}

export function withReplaced(text: string, node: Node, value: unknown): string {
  const oneLine = !sourceOf(text, node.parent?.parent ?? node).includes('\n');
  const source = oneLine ? JSON.stringify(value) : laidOut(text, value, indentAt(text, node.offset));
  return splice(text, node.offset, endOf(node), source);
}

/** Removes a value, with its key and one comma. Comments outside it stay. */
export function without(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const container = node.parent;
  if (!container?.children) return text;
  const previous = container.children[container.children.indexOf(node) - 1];
  const commaAfter = commaFollowing(text, node);
  let after = (commaAfter === null ? text : splice(text, commaAfter, commaAfter + 1)).slice(endOf(node));
  let before = text.slice(0, node.offset);
  const startsLine = before.slice(before.trimEnd().length).includes('\n');
  if (!startsLine) {
    before = before.trimEnd();
  } else if (/^[ \t]*\r?\n/.test(after)) {
    // The line break in front may be what ends a comment, so it goes only if another follows.
    before = before.slice(0, before.lastIndexOf('\n')).replace(/\r$/, '');
    after = after.replace(/^[ \t]*/, '');
  }
  const commaBefore = commaAfter === null && previous ? commaFollowing(text, previous) : null;
  if (commaBefore !== null) before = splice(before, commaBefore, commaBefore + 1);
  const emptied = before.trimEnd().length === container.offset + 1 && /^\s*[\]}]/.test(after);
  return emptied ? before.trimEnd() + after.trimStart() : before + after;
}

/**
 * Removes a key, and the object that only it filled. An object that is all that the file holds stays, empty:
 * such a file exists for it, and its agent may require it.
 */
export function withoutKey(text: string, path: readonly string[]): string {
  const node = nodeAt(text, path);
  if (!node) return text;
  const rest = without(text, node);
  const holder = nodeAt(rest, path.slice(0, -1));
  return settingsOf(rest)?.children?.length === 1 ? rest : withoutIfEmpty(rest, holder);
}

/** Removes a list or an object that holds nothing, not even a comment. */
export function withoutIfEmpty(text: string, node: Node | undefined): string {
  return node && /^[[{]\s*[\]}]$/.test(sourceOf(text, node)) ? without(text, node) : text;
}

function edit(original: string, path: readonly string[], fresh: unknown, change: (node: Node) => string): string {
  let node = settingsOf(original);
  if (!node) return edit(withRoot(original), path, fresh, change);
  for (const [depth, key] of path.entries()) {
    if (node.type !== 'object') {
      throw new UserError(`has a "${path.slice(0, depth).join('.')}" that is not an object. Mend it and try again.`);
    }
    const next = member(node, key);
    if (!next) {
      const nested = path.slice(depth + 1).reduceRight((inner, name) => ({ [name]: inner }), fresh);
      return append(original, node, `${JSON.stringify(key)}: `, nested);
    }
    node = next;
  }
  return change(node);
}

function append(text: string, container: Node, label: string, value: unknown): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  // After any comment, so that a comment stays beside what it describes.
  const at = text.slice(0, close).trimEnd().length;
  const trailingComma = last !== undefined && commaFollowing(text, last) !== null;
  const comma = trailingComma ? ',' : '';
  const eol = lineEndingOf(text);
  const outer = indentAt(text, container.offset);
  const closesOwnLine = text.slice(at, close).includes('\n');

  let added: string;
  if (last && !closesOwnLine) {
    added = splice(text, at, at, ` ${label}${JSON.stringify(value)}${comma}`);
  } else {
    const lastOnOwnLine = last && text.slice(container.offset, last.offset).includes('\n');
    const indent = lastOnOwnLine ? indentAt(text, last.offset) : outer + indentUnit(text);
    const line = `${eol}${indent}${label}${laidOut(text, value, indent)}${comma}`;
    const lineEnd = at + text.slice(at, close).search(/\r?\n/);
    added = closesOwnLine ? splice(text, lineEnd, lineEnd, line) : splice(text, at, close, line + eol + outer);
  }
  return last && !trailingComma ? splice(added, endOf(last), endOf(last), ',') : added;
}

function commaFollowing(text: string, node: Node): number | null {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : null;
}

function laidOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEndingOf(text) + indent);
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

function splice(text: string, from: number, to: number, added = ''): string {
  return text.slice(0, from) + added + text.slice(to);
}
