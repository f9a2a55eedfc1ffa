import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { pick } from 'stream-json/filters/pick.js';
import type { Token } from 'stream-json/parser.js';
import { systemCode } from '../../pipeline/errors.js';
import type { Findings } from '../../pipeline/findings.js';
import type { FileState } from '../files.js';
import { inMiB, MAX_DEPTH, MAX_LINE_BYTES } from '../limits.js';

export interface State {
  /** What Junie was last asked to do. In a headless run it is written nowhere else. */
  task: string | null;
  directory: string | null;
}

const FIELDS: ReadonlyMap<string, keyof State> = new Map([
  ['lastAgentState.issue.description', 'task'],
  ['currentDirectory', 'directory'],
]);
const STREAMED = { packStrings: false, packNumbers: false, streamKeys: false, maxDepth: MAX_DEPTH };

/**
 * Picks two fields out of `state.json`. Its `blob` is JSON inside a JSON string and also holds the environment,
 * so one parser streams the string into a second, and no other value is ever put together.
 */
export async function readState(file: FileState, findings: Findings): Promise<State> {
  const state: State = { task: null, directory: null };
  const picked: (keyof State)[] = [];
  let field: keyof State | undefined;
  const wanted = (stack: (string | number | null)[], token: Token): boolean => {
    const name = stack.length <= 3 && token.name === 'startString' ? FIELDS.get(stack.join('.')) : undefined;
    if (name) picked.push(name);
    return name !== undefined;
  };
  let text = '';

  try {
    await pipeline(
      createReadStream(file.path),
      documentText,
      pick.withParserAsStream({ ...STREAMED, filter: 'event.agentEvent.blob' }),
      blobText,
      pick.withParserAsStream({ ...STREAMED, filter: wanted }),
      async (tokens: AsyncIterable<Token>) => {
        for await (const token of tokens) {
          if (token.name === 'startString') [field, text] = [picked.shift(), ''];
          if (token.name === 'stringChunk') text += token.value;
          if (token.name === 'endString' && field) state[field] = text;
          if (text.length > MAX_LINE_BYTES) throw new RangeError();
        }
      },
    );
  } catch (error) {
    if (systemCode(error)) findings.unreadable(file.path, error);
    else if (error instanceof RangeError) {
      const detail = `past a limit: ${MAX_DEPTH} levels of nesting, or a task of ${inMiB(MAX_LINE_BYTES)}`;
      findings.damage(file.path, null, 'too-deep', detail);
    } else findings.damage(file.path, null, 'bad-json', 'not whole JSON in UTF-8');
  }
  return state;
}

/** The file as text, without a byte-order mark. A blank file reads as an empty state. */
async function* documentText(chunks: AsyncIterable<Buffer>): AsyncIterable<string> {
  const decoder = new TextDecoder();
  let blank = true;
  for await (const chunk of chunks) {
    const text = decoder.decode(chunk, { stream: true });
    blank &&= text.trim() === '';
    if (!blank) yield text;
  }
  if (blank) yield '{}';
}

async function* blobText(tokens: AsyncIterable<Token>): AsyncIterable<string> {
  let text = '';
  let empty = true;
  for await (const token of tokens) {
    if (token.name !== 'stringChunk') continue;
    text += token.value;
    empty = false;
    // Every escape is a token of its own, so they are gathered; and not between the halves of a surrogate pair.
    if (text.length < 2 ** 16 || !text.slice(-1).isWellFormed()) continue;
    yield text;
    text = '';
  }
  yield empty ? '{}' : text;
}
