import { none } from 'stream-chain/defs.js';
import { pick } from 'stream-json/core/filters/pick.js';
import { jsonParser } from 'stream-json/core/parser.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { readChunks } from '../io/chunks.js';
import type { FileState } from '../io/files.js';
import { reportParserError, tokensIn } from '../io/json-list.js';
import { limitText, MAX_DEPTH, MAX_LINE_BYTES } from '../io/limits.js';

export interface State {
  /** What Junie was last asked to do. In a headless run it is written nowhere else. */
  readonly task: string | null;
  readonly directory: string | null;
}

const BLOB = 'event.agentEvent.blob';
const TASK = 'lastAgentState.issue.description';
const DIRECTORY = 'currentDirectory';
// The parser returns all the tokens of a piece at once.
const PIECE_BYTES = 2 ** 16;

/**
 * Picks two fields out of `state.json`. Its `blob` is JSON inside a JSON string and also holds the environment,
 * so one parser streams the string into a second, and no other value is ever put together.
 */
export function readState(file: FileState, report: ReadReport): State {
  const whole = new Map<string, string>();
  let text = '';
  let tooLong = false;
  const inner = stringPicker([TASK, DIRECTORY], (path, piece) => {
    if (piece === null) {
      if (text.length > MAX_LINE_BYTES) tooLong = true;
      else whole.set(path, text);
      text = '';
    } else if (text.length <= MAX_LINE_BYTES) text += piece;
  });
  const outer = stringPicker([BLOB], (_, piece) => inner(piece));

  try {
    const decoder = new TextDecoder();
    for (const chunk of readChunks(file.path, PIECE_BYTES)) outer(decoder.decode(chunk, { stream: true }));
    outer(null);
  } catch (error) {
    reportParserError(file.path, error, report);
  }
  if (tooLong) {
    report.damage(
      file.path,
      null,
      'line-too-long',
      `the task is longer than the limit of ${limitText(MAX_LINE_BYTES)}`,
    );
  }
  return { task: whole.get(TASK) ?? null, directory: whole.get(DIRECTORY) ?? null };
}

/**
 * Takes a JSON text in pieces, and passes on the strings at these paths in pieces. On both sides, null is the end.
 * A blank text has no strings. The library's functions are called directly: every escape is a token, and a stream of
 * single tokens is several times slower.
 */
function stringPicker(
  paths: readonly string[],
  onPiece: (path: string, piece: string | null) => void,
): (piece: string | null) => void {
  let path = '';
  let blank = true;
  const parse = jsonParser({ packStrings: false, packNumbers: false, streamKeys: false, maxDepth: MAX_DEPTH });
  const select = pick({
    filter: (stack, token) => {
      path = token.name === 'startString' && stack.length <= 3 ? stack.join('.') : '';
      return paths.includes(path);
    },
  });

  return (piece) => {
    blank &&= !piece?.trim();
    if (blank) return;
    let gathered = '';
    for (const token of tokensIn(parse((piece ?? none) as string))) {
      for (const picked of tokensIn(select(token))) {
        if (picked.name === 'stringChunk') gathered += picked.value;
        if (picked.name !== 'endString') continue;
        onPiece(path, gathered);
        onPiece(path, null);
        gathered = '';
      }
    }
    if (gathered !== '') onPiece(path, gathered);
  };
}
