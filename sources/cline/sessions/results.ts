import { contentText, inputText } from '../../decoders/tool-calls.js';
import { type Fields, fieldsOf, isFields, joined, listOf, nonBlankOf, textOf } from '../../io/fields.js';
import { parseRecord } from '../../io/json-record.js';

/** How a call went, or one of the commands or files that it asked for. */
export interface Outcome {
  readonly status: 'running' | 'completed' | 'failed';
  readonly text: string | null;
  readonly error: string | null;
}

export const RUNNING: Outcome = { status: 'running', text: null, error: null };

/** The content of a `tool_result` is `{result, success, error}` or a list of those, also as JSON in a string, or plain text. */
export function outcomesOf({ content, is_error }: Fields): Outcome[] {
  const list = textOf(content)?.startsWith('[{"query"') ? fieldsOf(parseRecord(`{"list":${content}}`)).list : content;
  const values = listOf(list).length > 0 ? listOf(list) : [content];
  return values.map((value) => {
    const text = textOf(value) ?? textOf(fieldsOf(value).text);
    const fields = fieldsOf(text?.startsWith('{') ? parseRecord(text) : value);
    const error = nonBlankOf(fields.error);
    const failed = is_error === true || fields.isError === true || (fields.success ?? !error) === false;
    const said = fields.result ?? fields.content ?? fields.text ?? (error ? null : (text ?? value));
    return { status: failed ? 'failed' : 'completed', text: readable(said), error };
  });
}

function readable(value: unknown): string | null {
  const parts = [value ?? []].flat().filter((part) => fieldsOf(part).type !== 'image');
  return contentText(parts.map((part) => (isFields(part) && 'text' in part ? part : inputText(part))));
}

/** Several outcomes as one, which is completed only if all are. */
export function combined(outcomes: readonly Outcome[]): Outcome {
  const { status } = outcomes.find((outcome) => outcome.status !== 'completed') ?? { status: 'completed' };
  return {
    status,
    text: joined(...outcomes.map(({ text }) => text)),
    error: joined(...outcomes.map(({ error }) => error)),
  };
}
