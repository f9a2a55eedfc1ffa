import { getManyValues, isMany, none } from 'stream-chain/defs.js';
import { Assembler } from 'stream-json/core/assembler.js';
import { jsonParser, type Token } from 'stream-json/core/parser.js';
import { systemCode } from '../../pipeline/errors.js';
import { TooLargeError } from '../../pipeline/memory.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { readChunks } from './chunks.js';
import { type Fields, fieldsOf } from './fields.js';
import type { FileState } from './files.js';
import { JSON_DAMAGE } from './json-record.js';
import { MAX_DEPTH } from './limits.js';

// The parser returns all the tokens of a piece at once.
const PIECE_BYTES = 2 ** 16;

/**
 * The elements of the list that a JSON file is, or that it has under `key`, one at a time. A file that is cut,
 * damaged or without such a list is reported, and gives the elements before the damage.
 */
export function* readJsonList(file: FileState, key: string | null, report: ReadReport): Iterable<Fields> {
  if (!file.exists) return;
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
