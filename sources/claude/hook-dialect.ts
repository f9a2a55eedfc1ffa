import { beforeCommand, beforeFile, type HookDialect, type HookEvent } from '../hook-events.js';
import { type Fields, fieldsOf, idOf, joined, nonBlankOf, textOf } from '../io/fields.js';

const EXIT_LINE = /^(?:Error: )?Exit code (-?\d+)\n?/;

export const dialect: HookDialect = {
  eventOf(name, payload) {
    const input = fieldsOf(payload.tool_input);
    switch (name) {
      case 'SessionStart':
        return { type: payload.source === 'compact' ? 'compacted' : 'start' };
      case 'SubagentStart':
        return { type: 'start' };
      case 'UserPromptSubmit':
        return { type: 'prompt', prompt: nonBlankOf(payload.prompt) };
      case 'PreToolUse':
        return beforeCommand(input.command) ?? beforeFile(input.file_path ?? input.notebook_path);
      case 'PostToolUse':
      case 'PostToolUseFailure':
        return ran(payload);
      case 'Stop':
        return { type: 'turn-end' };
      case 'SessionEnd':
        return { type: 'end' };
      default:
        return null;
    }
  },
  callerOf: (payload) => ({
    session: idOf(payload.session_id),
    subagent: idOf(payload.agent_id),
    cwd: nonBlankOf(payload.cwd),
    project: nonBlankOf(process.env.CLAUDE_PROJECT_DIR),
    log: nonBlankOf(payload.transcript_path),
  }),
  output: (hookEventName, additionalContext) =>
    `${JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } })}\n`,
};

function ran({ tool_input, tool_response, tool_use_id, error, is_interrupt }: Fields): HookEvent | null {
  const { stdout, stderr, interrupted } = fieldsOf(tool_response);
  if (is_interrupt === true || interrupted === true) return null;
  const call = { id: idOf(tool_use_id), text: textOf(fieldsOf(tool_input).command) };
  if (typeof error !== 'string')
    return { type: 'ran', command: { ...call, exitCode: 0, output: joined(stdout, stderr) } };
  return { type: 'ran', command: { ...call, status: 'failed', ...exitOf(error) } };
}

function exitOf(error: string): { exitCode: number | null; output: string } {
  const [line = '', code] = EXIT_LINE.exec(error) ?? [];
  return { exitCode: code === undefined ? null : Number(code), output: error.slice(line.length) };
}
