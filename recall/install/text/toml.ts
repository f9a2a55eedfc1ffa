import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { UserError } from '../../../pipeline/errors.js';
import { type Fields, fieldsOf, isFields } from '../../../sources/io/fields.js';
import { type Block, withBlock, withoutBlock } from './blocks.js';

// Edits splice the text at positions from the parser's tree, so every other byte stays. TOML can spell one table in
// several ways, so each edit is parsed again, and refused if it did not have its effect.

type Path = readonly string[];

/** A `[table]` with its lines, or a `key = value`, under its full path of keys. */
interface Definition {
  readonly path: readonly (string | number)[];
  readonly node: AST.TOMLTable | AST.TOMLKeyValue;
}

export function valueAt(text: string, path: Path): unknown {
  return path.reduce<unknown>((table, key) => fieldsOf(table)[key], getStaticTOMLValue(parse(text)));
}

/** Replaces the value of a key that is there, or else adds a table at the end. An equal value keeps its layout. */
export function withValue(text: string, path: Path, value: unknown): string {
  if (holds(text, path, value)) return text;
  const node = definitionsUnder(text, path).find((each) => each.path.length === path.length)?.node;
  if (node?.type === 'TOMLKeyValue') {
    const [from, to] = node.value.range;
    return checked(text.slice(0, from) + spelled(value) + text.slice(to), path, value);
  }
  const table = [`[${path.join('.')}]`, ...pairs(fieldsOf(value))].join('\n');
  return checked(withBlock(without(text, path), table), path, value);
}

/** Removes the lines that define a table, and the tables inside it. */
export function without(text: string, path: Path): string {
  const blocks = definitionsUnder(text, path).flatMap(({ node }) =>
    node.parent.type === 'TOMLInlineTable' ? [] : wholeLines(text, node),
  );
  const outermost = blocks.filter((block) => !blocks.some(({ from, to }) => from < block.from && block.to <= to));
  return checked(outermost.reduceRight(withoutBlock, text), path, undefined);
}

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const place = `line ${error.lineNumber}, column ${error.column + 1}`;
    throw new UserError(`is not valid TOML: ${error.message.toLowerCase()} at ${place}. Mend it and try again.`);
  }
}

function holds(text: string, path: Path, value: unknown): boolean {
  return JSON.stringify(valueAt(text, path)) === JSON.stringify(value);
}

function checked(edited: string, path: Path, value: unknown): string {
  try {
    if (holds(edited, path, value)) return edited;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  const [table] = path;
  throw new UserError(`has a "${table}" that is not written as [${table}.<name>] tables. Rewrite it and try again.`);
}

/** In the order of the text. */
function definitionsUnder(text: string, wanted: Path): Definition[] {
  const walk = (node: Definition['node'], outer: Definition['path']): Definition[] => {
    if (node.type === 'TOMLTable') {
      return [{ path: node.resolvedKey, node }, ...node.body.flatMap((pair) => walk(pair, node.resolvedKey))];
    }
    const path = [...outer, ...getStaticTOMLValue(node.key)];
    const inner = node.value.type === 'TOMLInlineTable' ? node.value.body : [];
    return [{ path, node }, ...inner.flatMap((pair) => walk(pair, path))];
  };
  const all = parse(text).body[0].body.flatMap((node) => walk(node, []));
  return all.filter(({ path }) => wanted.every((key, depth) => path[depth] === key));
}

function wholeLines(text: string, { range: [from, to] }: Definition['node']): Block {
  return { from: text.lastIndexOf('\n', from) + 1, to: to + text.slice(to).search(/\r?\n|$/) };
}

function pairs(table: Fields): string[] {
  return Object.entries(table).map(([key, value]) => `${key} = ${spelled(value)}`);
}

/** JSON's strings, numbers and booleans are TOML's too. */
function spelled(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spelled).join(', ')}]`;
  return isFields(value) ? `{ ${pairs(value).join(', ')} }` : JSON.stringify(value);
}
