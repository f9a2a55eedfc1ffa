import type { Ending } from '../../calls/action.js';
import { contentText, inputText } from '../../decoders/content-text.js';
import { type Fields, fieldsOf, isFields, joined, listOf, nonBlankOf, textOf } from '../../io/fields.js';
import { parseRecord } from '../../io/json-record.js';

/** How a call went, or one of the commands or files that it asked for. */
export interface LoggedResult {
  readonly ending: Ending;
  readonly text: string | null;
  readonly error: string | null;
}

export const RUNNING: LoggedResult = { ending: 'running', text: null, error: null };

/** The content of a `tool_result` is `{result, success, error}` or a list of those, also as JSON in a string, or plain text. */
export function resultsIn({ content, is_error }: Fields): LoggedResult[] {
  const list = textOf(content)?.startsWith('[{"query"') ? fieldsOf(parseRecord(`{"list":${content}}`)).list : content;
  const values = listOf(list).length > 0 ? listOf(list) : [content];
  return values.map((value) => {
    const text = textOf(value) ?? textOf(fieldsOf(value).text);
    const fields = fieldsOf(text?.startsWith('{') ? parseRecord(text) : value);
    const error = nonBlankOf(fields.error);
    const failed = is_error === true || fields.isError === true || (fields.success ?? !error) === false;
    const said = fields.result ?? fields.content ?? fields.text ?? (error ? null : (text ?? value));
    return { ending: failed ? 'failed' : 'done', text: readable(said), error };
  });
}

function readable(value: unknown): string | null {
  const parts = [value ?? []].flat().filter((part) => fieldsOf(part).type !== 'image');
  return contentText(parts.map((part) => (isFields(part) && 'text' in part ? part : inputText(part))));
}

/** Several results as one, which is done only if all are. */
export function combined(results: readonly LoggedResult[]): LoggedResult {
  return {
    ending: results.find(({ ending }) => ending !== 'done')?.ending ?? 'done',
    text: joined(...results.map(({ text }) => text)),
    error: joined(...results.map(({ error }) => error)),
  };
}
