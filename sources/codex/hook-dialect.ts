import { dialect as claude } from '../claude/hook-dialect.js';
import { beforePatch, type HookDialect, type HookEvent } from '../hook-events.js';
import { exitCodeOf, type Fields, fieldsOf, idOf, jsonIn, nonBlankOf, textOf } from '../io/fields.js';
import { readSlice } from '../io/slice.js';

/** The item is as a rule among the log's last lines, but it holds the whole output. */
const TAILS = [2 ** 17, 2 ** 23];

/** Codex follows Claude Code's hooks, but for its tools. */
export const dialect: HookDialect = {
  eventOf(name, payload) {
    if (name === 'PreToolUse' && payload.tool_name === 'apply_patch')
      return beforePatch(fieldsOf(payload.tool_input).command);
    return name === 'PostToolUse' ? ran(payload) : claude.eventOf(name, payload);
  },
  callerOf: (payload) => ({ ...claude.callerOf(payload), project: null }),
  output: claude.output,
};

/** The payload has no exit code, and of a command that was polled only the last output. The log has both. */
function ran({ tool_input, tool_response, tool_use_id, transcript_path }: Fields): HookEvent {
  const [id, log] = [idOf(tool_use_id), nonBlankOf(transcript_path)];
  const logged = (id && log && executionIn(log, id)) || {};
  const output = nonBlankOf(logged.aggregated_output) ?? textOf(tool_response);
  const text = textOf(fieldsOf(tool_input).command);
  return { type: 'ran', command: { id, text, output, exitCode: exitCodeOf(logged.exit_code) } };
}

function executionIn(log: string, id: string): Fields | null {
  const quoted = JSON.stringify(id);
  try {
    for (const bytes of TAILS) {
      const tail = readSlice(log, -bytes);
      for (let at = tail.lastIndexOf(quoted); at > 0; at = tail.lastIndexOf(quoted, at - 1)) {
        const [start, end] = [tail.lastIndexOf('\n', at) + 1, tail.indexOf('\n', at)];
        const item = itemOn(tail.toString('utf8', start, end < 0 ? tail.length : end));
        if (item.type === 'CommandExecution' && item.id === id) return item;
        at = Math.max(start, 1);
      }
    }
  } catch {
    // Without a log, the output alone is judged.
  }
  return null;
}

function itemOn(line: string): Fields {
  return fieldsOf(fieldsOf(fieldsOf(jsonIn(line)).payload).item);
}
