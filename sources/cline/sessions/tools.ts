import { join as shellLine } from 'shlex';
import type { Item } from '../../../pipeline/model.js';
import { questionItem, replyItem } from '../../decoders/dialogue.js';
import { patchItems } from '../../decoders/patch.js';
import { createdFile, inputText, lineRange, replacedPassage, textParts } from '../../decoders/tool-calls.js';
import { exitCodeOf, type Fields, fieldsOf, integerOf, joined, textOf } from '../../io/fields.js';
import { combined, type Outcome, outcomesOf, RUNNING } from './results.js';

const EXITED = /^Command exited with code (-?\d+)/;
const EXIT_NOTE = /^\[Command exited with code -?\d+\]\n*/;

/** The entries of a `tool_use` block, given its `tool_result` block if that has come. */
export function toolItems(call: Fields, result: Fields | null): Item[] {
  const outcomes = result ? outcomesOf(result) : [RUNNING];
  const items = knownToolItems(call, outcomes);
  return items.length > 0 ? items : [plainTool(textOf(call.name), inputText(call.input), combined(outcomes))];
}

/** None for any other tool, and for an edit that has changed nothing. */
function knownToolItems({ name, input: logged }: Fields, outcomes: readonly Outcome[]): Item[] {
  const input = fieldsOf(logged);
  const whole = combined(outcomes);
  const done = whole.status === 'completed';
  // A call that was refused has one outcome for all that it asked.
  const outcomeAt = (index: number): Outcome => outcomes[index] ?? (done ? RUNNING : whole);
  switch (name) {
    case 'run_commands':
      return commandsOf(logged).map((line, index) => commandItem(line, outcomeAt(index)));
    case 'read_files':
      return filesOf(logged).map((file, index) => viewItem(file, outcomeAt(index)));
    case 'editor':
      return done ? editorItems(input, whole) : [];
    case 'apply_patch':
      return done ? patchItems(textOf(input.input ?? logged) ?? '', 'completed') : [];
    case 'ask_question':
      return [questionItem(input.question, input.options, whole.status), replyItem(input.question, done && whole.text)];
    case 'submit_and_exit':
    case 'attempt_completion':
      return whole.status === 'failed' ? [] : [{ kind: 'result', text: textOf(input.summary ?? input.result) }];
    default:
      return [];
  }
}

function plainTool(tool: string | null, text: string | null, outcome: Outcome): Item {
  return { kind: 'tool', tool, text, status: outcome.status, output: joined(outcome.error, outcome.text) };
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
