import { beforeCommand, beforeFile, beforePatch, type HookDialect, type HookEvent } from '../hook-events.js';
import { type Fields, fieldsOf, idOf, jsonIn, nonBlankOf, textOf } from '../io/fields.js';
import { markedOutput } from './result-text.js';

export const dialect: HookDialect = {
  eventOf(name, payload) {
    switch (name) {
      case 'sessionStart':
      case 'subagentStart':
        return { type: 'start' };
      case 'userPromptSubmitted':
        return { type: 'prompt', prompt: nonBlankOf(payload.prompt) };
      case 'preToolUse':
        return before(payload);
      case 'postToolUse':
        return ran(payload);
      case 'preCompact':
        return { type: 'compacting' };
      case 'agentStop':
        return { type: 'turn-end' };
      case 'sessionEnd':
        return { type: 'end' };
      default:
        return null;
    }
  },
  callerOf({ sessionId, agentId, parentAgentId, cwd }) {
    // Once it has started, a sub-agent calls itself a session.
    const [own, parent] = [idOf(sessionId), idOf(parentAgentId)];
    return { session: parent ?? own, subagent: idOf(agentId) ?? (parent && own), cwd: nonBlankOf(cwd) };
  },
  output: (_, additionalContext) => `${JSON.stringify({ additionalContext })}\n`,
};

function before({ toolName, toolArgs }: Fields): HookEvent | null {
  const { command, path, input, patch } = argumentsOf(toolArgs);
  if (toolName === 'apply_patch') return beforePatch(input ?? patch ?? toolArgs);
  return beforeFile(path) ?? beforeCommand(command);
}

function ran({ toolArgs, toolResult, timestamp }: Fields): HookEvent | null {
  const { output, exitCode, unfinished } = markedOutput(textOf(fieldsOf(toolResult).textResultForLlm));
  if (unfinished) return null;
  // The payload has no id for the call.
  const id = String(timestamp ?? Date.now());
  return { type: 'ran', command: { id, text: textOf(argumentsOf(toolArgs).command), output, exitCode } };
}

/** They come as an object, or as JSON in a string. */
function argumentsOf(toolArgs: unknown): Fields {
  return fieldsOf(typeof toolArgs === 'string' ? jsonIn(toolArgs) : toolArgs);
}
