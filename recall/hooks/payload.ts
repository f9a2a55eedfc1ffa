import { UserError } from '../../pipeline/errors.js';
import { type Fields, fieldsOf, isFields, jsonIn, nonBlankOf } from '../../sources/io/fields.js';

/** A plain payload. Any of it may be missing. */
export interface Payload {
  /** Safe to use as a folder's name. */
  readonly sessionId: string | null;
  readonly projectPath: string | null;
  readonly cwd: string | null;
  readonly prompt: string | null;
  readonly command: string | null;
  readonly filePath: string | null;
}

const MAX_MIB = 16;

/** Returns as soon as one JSON object is whole, since the agent may keep its end of the pipe open. */
export async function readPayload(input: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<Fields> {
  const decoder = new TextDecoder();
  let text = '';
  let bytes = 0;
  for await (const chunk of input) {
    bytes += chunk.length;
    if (bytes > MAX_MIB * 2 ** 20) throw new UserError(`the payload is larger than the limit of ${MAX_MIB} MiB.`);
    const piece = decoder.decode(chunk, { stream: true });
    text = text === '' ? piece.trimStart() : text + piece;
    if (bytes === chunk.length && /^[^{]/.test(text)) break;
    if (!piece.includes('\n') && !piece.trimEnd().endsWith('}')) continue;
    const whole = jsonIn(text);
    const record = isFields(whole) ? whole : jsonIn(text.split('\n', 1)[0] ?? '');
    if (isFields(record)) return record;
  }
  if (text !== '') throw new UserError('the payload on stdin is not a JSON object.');
  return {};
}

export function payloadOf(fields: Fields): Payload {
  const id = nonBlankOf(fields.session_id);
  const input = fieldsOf(fields.tool_input);
  return {
    sessionId: id === null || /^\.\.?$|[\\/\0]/.test(id) ? null : id,
    projectPath: nonBlankOf(fields.project_path),
    cwd: nonBlankOf(fields.cwd),
    prompt: nonBlankOf(fields.prompt),
    command: nonBlankOf(input.command),
    filePath: nonBlankOf(input.file_path) ?? nonBlankOf(input.path),
  };
}
