import { readFileSync } from 'node:fs';
import { getManyValues, isMany, none } from 'stream-chain/defs.js';
import { Assembler } from 'stream-json/core/assembler.js';
import { jsonParser, type Token } from 'stream-json/core/parser.js';
import { systemCode } from '../../pipeline/errors.js';
import { TooLargeError } from '../../pipeline/memory.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { readChunks } from './chunks.js';
import { type Fields, fieldsOf, jsonIn } from './fields.js';
import type { FileState } from './files.js';
import { isTooDeep, JSON_DAMAGE } from './json-record.js';
import { MAX_DEPTH } from './limits.js';

// The parser returns all the tokens of a piece at once.
const PIECE_BYTES = 2 ** 16;
/** A file up to this size is parsed in one go, which is several times as fast. */
const WHOLE_BYTES = 2 ** 22;

/**
 * The elements of the list that a JSON file is, or that it has under `key`, one at a time. A file that is cut,
 * damaged or without such a list is reported, and gives the elements before the damage.
 */
export function* readJsonList(file: FileState, key: string | null, report: ReadReport): Iterable<Fields> {
  if (file.exists) yield* wholeList(file, key) ?? streamedList(file, key, report);
}

/** Null for a large file, and for any fault: the streaming parser tells which, and saves what comes before it. */
function wholeList({ path, size }: FileState, key: string | null): Fields[] | null {
  if (size > WHOLE_BYTES) return null;
  try {
    const text = readFileSync(path, 'utf8');
    const document = isTooDeep(text) ? null : jsonIn(text);
    const list = key === null ? document : fieldsOf(document)[key];
    return Array.isArray(list) ? list.map(fieldsOf) : null;
  } catch {
    return null;
  }
}

function* streamedList(file: FileState, key: string | null, report: ReadReport): Iterable<Fields> {
  const parse = jsonParser({ streamValues: false, maxDepth: MAX_DEPTH });
  const document = new Assembler();
  const decoder = new TextDecoder();
  let found = false;
  const elementsIn = (piece: string | typeof none): unknown[] => {
    const elements: unknown[] = [];
    for (const token of tokensIn(parse(piece as string))) {
      document.consume(token);
      const { current, depth } = document;
      if (!Array.isArray(current) || depth !== (key === null ? 1 : 2)) continue;
      if (key !== null && document.path[0] !== key) continue;
      found = true;
      if (current.length > 0) elements.push(current.pop());
    }
    return elements;
  };

  try {
    for (const chunk of readChunks(file.path, PIECE_BYTES)) {
      yield* elementsIn(decoder.decode(chunk, { stream: true })).map(fieldsOf);
    }
    yield* elementsIn(none).map(fieldsOf);
    if (!found) report.damage(file.path, null, 'bad-json', 'not the list that such a file holds');
  } catch (error) {
    reportParserError(file.path, error, report);
  }
}

/** Reports what stopped the streaming parser. */
export function reportParserError(path: string, error: unknown, report: ReadReport): void {
  if (error instanceof TooLargeError) throw error;
  const code = error instanceof RangeError ? 'too-deep' : 'bad-json';
  if (systemCode(error)) report.unreadable(path, error);
  else report.damage(path, null, code, JSON_DAMAGE[code]);
}

/** The library's functions return no value, one, or many. */
export function tokensIn(result: unknown): readonly Token[] {
  if (typeof result === 'symbol') return [];
  return (isMany(result) ? getManyValues(result) : [result]) as Token[];
}
