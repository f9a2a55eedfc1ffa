// Takes the words out of the markup in which the program and the model pass them to each other.
import { insideTag } from '../decoders/prompt-text.js';
import { fieldsOf, joined, nonBlankOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';

const PREVIEW_START = /^(Exit code -?\d+\n)?<persisted-output>\n[^\n]*\n\nPreview[^\n]*\n/;
const PREVIEW_END = '\n</persisted-output>';
const API_ERROR = /^(API Error: \d+) (?=\{)/;
const THINKING = /^\s*<thinking>/;
const THINKING_END = '</thinking>';

/** What a tool gave, without the frame around a preview, a task's news or an error of the API. */
export function resultProse(text: string): string {
  if (text.startsWith('<retrieval_status>')) return taskNews(text);
  if (!PREVIEW_START.test(text)) return apiErrorProse(text);
  const preview = text.replace(PREVIEW_START, '$1');
  return preview.endsWith(PREVIEW_END) ? preview.slice(0, -PREVIEW_END.length) : preview;
}

/** Such as `failed, exit code 1`, and below it what the task printed. */
function taskNews(text: string): string {
  const [head = ''] = text.split(/<(?:output|error)>/, 1);
  const [status, code] = [insideTag(head, 'status'), insideTag(head, 'exit_code')];
  if (status === null) return text;
  const output = insideTag(text, 'output')?.replace(/^\n|\n$/g, '');
  const error = insideTag(text.slice(text.lastIndexOf('</output>') + 1), 'error');
  return joined(code === null ? status : `${status}, exit code ${code}`, output, error) ?? text;
}

/** An error of the API with the message of the response in the place of its JSON. */
export function apiErrorProse(text: string): string {
  const start = API_ERROR.exec(text);
  if (!start) return text;
  const message = nonBlankOf(fieldsOf(fieldsOf(parseRecord(text.slice(start[0].length))).error).message);
  return message === null ? text : `${start[1]} ${message}`;
}

/** Parts an answer from the thinking that a model wrote in front of it as text. Null if there is none. */
export function thinkingIn(text: string): { thought: string; answer: string } | null {
  const start = THINKING.exec(text)?.[0].length;
  const end = start === undefined ? -1 : text.indexOf(THINKING_END);
  if (end < 0) return null;
  return { thought: text.slice(start, end).trim(), answer: text.slice(end + THINKING_END.length).trimStart() };
}
