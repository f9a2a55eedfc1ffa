import { join as shellLine } from 'shlex';
import type { Item } from '../../../pipeline/model.js';
import type { Action, ActionResult } from '../../calls/action.js';
import { callItems } from '../../calls/call-items.js';
import { createdFile, type FileEdit, replacedPassage } from '../../calls/file-edit.js';
import { patchEdits } from '../../calls/patch.js';
import { textParts } from '../../decoders/content-text.js';
import { exitCodeOf, type Fields, fieldsOf, integerOf, joined, textOf } from '../../io/fields.js';
import { combined, type LoggedResult, RUNNING, resultsIn } from './results.js';

const EXITED = /^Command exited with code (-?\d+)/;
const EXIT_NOTE = /^\[Command exited with code -?\d+\]\n*/;

/** The entries of a `tool_use` block, given its `tool_result` block if that has come. */
export function toolItems({ name, input }: Fields, block: Fields | null): Item[] {
  const [tool, args] = [textOf(name), fieldsOf(input)];
  const results = block ? resultsIn(block) : [RUNNING];
  const whole = combined(results);
  if ((tool === 'submit_and_exit' || tool === 'attempt_completion') && whole.ending !== 'failed')
    return [{ kind: 'result', text: textOf(args.summary ?? args.result) }];
  const several = tool === 'run_commands' ? commandsOf(input) : tool === 'read_files' ? readsOf(input) : [];
  if (several.length === 0) {
    const replies = whole.ending === 'done' ? [{ question: args.question, answer: whole.text }] : [];
    return callItems({ ...actionOf(tool, input, whole), tool, input }, { ...otherResult(whole), replies });
  }
  return several.flatMap((action, index) => {
    // A call that was not carried out has one result for all that it asked.
    const result = results[index] ?? (whole.ending === 'done' ? RUNNING : whole);
    return callItems(action, action.type === 'run' ? commandResult(result) : otherResult(result));
  });
}

function actionOf(tool: string | null, input: unknown, result: LoggedResult): Action {
  const args = fieldsOf(input);
  if (tool === 'editor') return { type: 'edit', files: editorEdits(args, result) };
  if (tool === 'apply_patch') return { type: 'edit', files: patchEdits(textOf(args.input ?? input) ?? '') };
  return tool === 'ask_question' ? { type: 'ask', questions: [args] } : { type: 'other', tool };
}

function otherResult({ ending, error, text }: LoggedResult): ActionResult {
  return { ending, output: joined(error, text) };
}

function commandResult({ ending, text, error }: LoggedResult): ActionResult {
  const runsOn = text?.startsWith('[Command is still running') ?? false;
  const code = ending === 'done' ? 0 : exitCodeOf(EXITED.exec(error ?? '')?.[1]);
  return {
    ending: runsOn ? 'running' : ending,
    exitCode: runsOn ? null : code,
    output: code === null ? joined(error, text) : (text ?? '').replace(EXIT_NOTE, ''),
    truncated: text?.includes('[... output truncated:') ?? false,
  };
}

// Inputs are stored as the model sent them, and Cline accepts many spellings.

function commandsOf(input: unknown): Action[] {
  return [fieldsOf(input).commands ?? input].flat().flatMap((item) => {
    const { command, cmd, args } = fieldsOf(item);
    const line = textOf(item) ?? textOf(command) ?? textOf(cmd);
    const words = textParts(args);
    return line === null ? [] : { type: 'run', command: words.length > 0 ? `${line} ${shellLine(words)}` : line };
  });
}

function readsOf(input: unknown): Action[] {
  const { files, paths, file_paths } = fieldsOf(input);
  return [files ?? paths ?? file_paths ?? input].flat().flatMap((item) => {
    const { path, file_path, filePath, start_line, end_line } = fieldsOf(item);
    const lines = { firstLine: integerOf(start_line), lastLine: integerOf(end_line) };
    const named = textParts(textOf(item) ?? path ?? file_path ?? filePath);
    return named.map((path): Action => ({ type: 'read', tool: 'read_files', input: path, path, ...lines }));
  });
}

function editorEdits({ path, old_text, new_text, insert_line }: Fields, { text }: LoggedResult): FileEdit[] {
  if (typeof path !== 'string') return [];
  const [before, after] = [textOf(old_text) ?? '', textOf(new_text) ?? ''];
  const creates = text?.startsWith('File created') || (before === '' && integerOf(insert_line) === null);
  return [creates ? createdFile(path, after) : replacedPassage(path, before, after)];
}
