import { beforeCommand, beforeFile, beforePatch, type HookDialect } from '../hook-events.js';
import { exitCodeOf, fieldsOf, idOf, nonBlankOf, textOf } from '../io/fields.js';

/** The payloads are those of our own plugin, which names the event in them. */
export const dialect: HookDialect = {
  eventOf(_, { event, prompt, args, call_id, output, exit }) {
    const { command, filePath, patchText } = fieldsOf(args);
    switch (event) {
      case 'prompt':
        // `opencode run` puts it in quotes, which would make it read as an exact phrase.
        return { type: 'prompt', prompt: nonBlankOf(prompt)?.replace(/^"(.*)"\s*$/s, '$1') ?? null, opens: true };
      case 'before':
        return beforeCommand(command) ?? beforeFile(filePath) ?? beforePatch(patchText);
      case 'after':
        return {
          type: 'ran',
          command: { id: idOf(call_id), text: textOf(command), output: textOf(output), exitCode: exitCodeOf(exit) },
        };
      case 'compacted':
        return { type: 'compacted' };
      case 'idle':
        return { type: 'turn-end' };
      default:
        return null;
    }
  },
  callerOf({ session_id, root_id, cwd }) {
    const own = idOf(session_id);
    const session = idOf(root_id) ?? own;
    return { session, subagent: own === session ? null : own, cwd: nonBlankOf(cwd), project: nonBlankOf(cwd) };
  },
  output: (_, text) => text,
};
