import { exitCodeOf, type Fields, fieldsOf, integerOf, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { type Action, type ActionResult, argumentsOf, type Ending, type Other, readFrom } from './action.js';
import { type FileEdit, overwrittenFile, patchedFile, replacedPassage } from './file-edit.js';
import { hunksOf } from './patch.js';

// Under an editor, Claude Code's ACP adapter replaces the agent's own tools with those of an MCP server named `acp`.

const TOOL = /^(?:mcp__)?acp(?:__|[-_/.])(Bash|BashOutput|KillShell|KillBash|Read|Write|Edit|Multi-?Edit)$/i;
/** Early versions tell of an error in a result that is marked as a success. */
const ERROR =
  /^(?:(?:Reading|Writing|Editing) file failed|Running bash command failed): |^The user has left the building$/;
const IN_BACKGROUND = /^Command started in background with id: (\S+)/;
const HEADING =
  /^(Interrupted by the user\. |Killed\. |Timed out\. )?(?:Exited with code (-?\d+)\.)?(Signal `\w+`\. )?(Final|New) output:(?:\n\n|\s*$)/;
const CUT = /\n\nCommand output was too long, so it was truncated to \d+ bytes\.$/;

/** The command, edit or read that a call to the adapter stands for, and its result. Null for any other call. */
export function acpAction({ tool, input }: Other, logged: ActionResult): [Action, ActionResult] | null {
  const name = nameOf(tool);
  if (name === undefined) return null;
  const args = argumentsOf(input);
  const result: ActionResult =
    logged.ending === 'done' && ERROR.test(logged.output ?? '') ? { ...logged, ending: 'failed' } : logged;
  const command = nonBlankOf(args.command);
  if (name === 'bash' && command !== null)
    return [{ type: 'run', command, purpose: nonBlankOf(args.description) }, commandResult(result)];
  const path = nonBlankOf(args.file_path) ?? nonBlankOf(args.abs_path);
  if (path === null) return null;
  if (name === 'read') return [readFrom(path, integerOf(args.offset), integerOf(args.limit)), result];
  const content = textOf(args.content);
  const files = name === 'write' && content !== null ? [overwrittenFile(path, content)] : edits(path, args, result);
  return [{ type: 'edit', files }, result];
}

/** What a call that polls or kills a background command learnt of it. Null for any other call. */
export function acpNews({ tool, input }: Other, result: ActionResult): { job: string; told: ActionResult } | null {
  const name = nameOf(tool);
  if (name === undefined || result.ending !== 'done') return null;
  const args = argumentsOf(input);
  const job = nonBlankOf(args.bash_id) ?? nonBlankOf(args.shell_id) ?? nonBlankOf(args.task_id);
  if (job === null) return null;
  if (result.output === 'Command killed successfully.') return { job, told: { ending: 'cancelled' } };
  return HEADING.test(result.output ?? '') ? { job, told: commandResult(result) } : null;
}

function nameOf(tool: string | null): string | undefined {
  return TOOL.exec(tool ?? '')?.[1]?.toLowerCase();
}

function commandResult(result: ActionResult): ActionResult {
  const told = result.output ?? '';
  const job = IN_BACKGROUND.exec(told)?.[1];
  if (job !== undefined) return { ending: 'running', job };
  if (told === 'Tool cancelled by user') return { ending: 'cancelled' };
  const heading = HEADING.exec(told);
  if (!heading) return result;
  const [{ length }, stop, code, signal, part] = heading;
  const exitCode = exitCodeOf(code);
  let ending: Ending = signal || exitCode ? 'failed' : 'done';
  if (stop) ending = stop === 'Timed out. ' ? 'failed' : 'cancelled';
  else if (part === 'New') ending = 'running';
  const output = told.slice(length).replace(CUT, '');
  return { ending, exitCode, output, truncated: length + output.length < told.length };
}

/** The adapter answers an edit with its diff, which has the line numbers that the arguments lack. */
function edits(path: string, args: Fields, { output, truncated }: ActionResult): FileEdit[] {
  const hunks = output?.startsWith('Index: ') && !truncated ? hunksOf(output) : '';
  if (hunks !== '') return [patchedFile(path, hunks, 'exact')];
  return [args, ...listOf(args.edits).map(fieldsOf)].flatMap(({ old_string, new_string }) => {
    const [before, after] = [textOf(old_string), textOf(new_string)];
    return before === null || after === null ? [] : replacedPassage(path, before, after);
  });
}
