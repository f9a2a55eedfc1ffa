import { join as shellLine } from 'shlex';
import type { Item } from '../../../pipeline/model.js';
import { questionItem, replyItem } from '../../decoders/dialogue.js';
import { patchItems } from '../../decoders/patch.js';
import {
  contentText,
  createdFile,
  inputText,
  lineRange,
  replacedPassage,
  textParts,
} from '../../decoders/tool-calls.js';
import { exitCodeOf, type Fields, fieldsOf, integerOf, isFields, joined, textOf, wordsOf } from '../../io/fields.js';
import { parseRecord } from '../../io/json-record.js';

/** How a call went, or one of the commands or files that it asked for. */
interface Outcome {
  readonly status: 'running' | 'completed' | 'failed';
  readonly text: string | null;
  readonly error: string | null;
}

const RUNNING: Outcome = { status: 'running', text: null, error: null };
const EXITED = /^Command exited with code (-?\d+)/;
const EXIT_NOTE = /^\[Command exited with code -?\d+\]\n*/;

/** The entries of a `tool_use` block, given its `tool_result` block if that has come. */
export function toolItems(call: Fields, result: Fields | null): Item[] {
  const tool = textOf(call.name);
  const input = fieldsOf(call.input);
  const outcomes = result ? outcomesOf(result) : [RUNNING];
  const whole = combined(outcomes);
  // A call that was refused has one outcome for all that it asked.
  const outcomeAt = (index: number): Outcome => outcomes[index] ?? (whole.status === 'failed' ? whole : RUNNING);
  const items = ((): Item[] => {
    switch (tool) {
      case 'run_commands':
        return commandsOf(call.input).map((line, index) => commandItem(line, outcomeAt(index)));
      case 'read_files':
        return filesOf(call.input).map((file, index) => viewItem(file, outcomeAt(index)));
      case 'editor':
        return whole.status === 'completed' ? editorItems(input, whole) : [];
      case 'apply_patch':
        return whole.status === 'completed' ? patchItems(textOf(input.input ?? call.input) ?? '', 'completed') : [];
      case 'ask_question': {
        const reply = replyItem(input.question, whole.status === 'completed' ? whole.text : null);
        return [questionItem(input.question, input.options, whole.status), reply];
      }
      case 'submit_and_exit':
      case 'attempt_completion':
        return whole.status === 'failed' ? [] : [{ kind: 'result', text: textOf(input.summary ?? input.result) }];
      default:
        return [];
    }
  })();
  return items.length > 0 ? items : [plainTool(tool, inputText(call.input), whole)];
}

function plainTool(tool: string | null, text: string | null, outcome: Outcome): Item {
  return { kind: 'tool', tool, text, status: outcome.status, output: joined(outcome.error, outcome.text) };
}

/** A result is a list of `{result, success, error}`, a string that holds JSON, or plain text. */
function outcomesOf({ content, is_error }: Fields): Outcome[] {
  const values = Array.isArray(content) && content.length > 0 ? content : [content];
  return values.map((value) => {
    const text = textOf(value) ?? textOf(fieldsOf(value).text);
    const fields = fieldsOf(text?.startsWith('{') ? parseRecord(text) : value);
    const error = wordsOf(fields.error);
    const failed = is_error === true || fields.isError === true || (fields.success ?? !error) === false;
    const said = 'success' in fields ? fields.result : (fields.content ?? fields.text ?? (error ? null : text));
    return {
      status: failed ? 'failed' : 'completed',
      text: isFields(said) ? inputText(said) : contentText(said),
      error,
    };
  });
}

function combined(outcomes: readonly Outcome[]): Outcome {
  const { status } = outcomes.find((outcome) => outcome.status !== 'completed') ?? { status: 'completed' };
  return {
    status,
    text: joined(...outcomes.map(({ text }) => text)),
    error: joined(...outcomes.map(({ error }) => error)),
  };
}

// Inputs are stored as the model sent them, and Cline accepts many spellings.

function commandsOf(input: unknown): string[] {
  return [fieldsOf(input).commands ?? input].flat().flatMap((item) => {
    const { command, cmd, args } = fieldsOf(item);
    const line = textOf(item) ?? textOf(command) ?? textOf(cmd);
    const words = textParts(args);
    return line === null ? [] : words.length > 0 ? `${line} ${shellLine(words)}` : line;
  });
}

function filesOf(input: unknown): (Fields & { readonly path: string })[] {
  const { files, paths, file_paths } = fieldsOf(input);
  return [files ?? paths ?? file_paths ?? input].flat().flatMap((item) => {
    const fields = fieldsOf(item);
    return textParts(textOf(item) ?? fields.path ?? fields.file_path ?? fields.filePath).map((path) => ({
      ...fields,
      path,
    }));
  });
}

function commandItem(line: string, { status, text, error }: Outcome): Item {
  const runsOn = text?.startsWith('[Command is still running') ?? false;
  const code = status === 'completed' ? 0 : exitCodeOf(EXITED.exec(error ?? '')?.[1]);
  return {
    kind: 'command',
    text: line,
    status: runsOn ? 'running' : status,
    exitCode: runsOn ? null : code,
    output: code === null ? joined(error, text) : (text ?? '').replace(EXIT_NOTE, ''),
    truncated: text?.includes('[... output truncated:') ?? false,
  };
}

/** The result is the whole file, which is not kept. */
function viewItem({ path, start_line, end_line }: Fields & { readonly path: string }, outcome: Outcome): Item {
  if (outcome.status !== 'completed') return plainTool('read_files', path, outcome);
  return {
    kind: 'file_view',
    path,
    status: 'completed',
    summary: lineRange(integerOf(start_line), integerOf(end_line)),
  };
}

function editorItems({ path, old_text, new_text, insert_line }: Fields, { text }: Outcome): Item[] {
  if (typeof path !== 'string') return [];
  const [before, after] = [textOf(old_text) ?? '', textOf(new_text) ?? ''];
  const creates = text?.startsWith('File created') || (before === '' && integerOf(insert_line) === null);
  return [creates ? createdFile(path, after, 'completed') : replacedPassage(path, before, after, 'completed')];
}
