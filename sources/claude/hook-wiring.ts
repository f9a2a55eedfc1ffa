import { join } from 'node:path';
import { eventHooks, type HookList } from '../hooks.js';

export const hookWiring: HookList = {
  shape: 'groups',
  path: ({ variables, home }) => join(variables.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
  // `SessionStart` also follows a compaction. What `PreCompact` prints would join the request for the summary.
  hooks: eventHooks('claude', {
    SessionStart: null,
    UserPromptSubmit: null,
    PreToolUse: 'Bash|Read|Edit|MultiEdit|Write|NotebookEdit',
    PostToolUse: 'Bash',
    PostToolUseFailure: 'Bash',
    SubagentStart: null,
    Stop: null,
    SessionEnd: null,
  }),
  // Git Bash.
  windowsShell: 'sh',
};
