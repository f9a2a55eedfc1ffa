import { join } from 'node:path';
import { type HookList, HOOK_TIMEOUT as timeout } from '../hooks.js';
import { junieHome } from './home.js';

export const hookWiring: HookList = {
  shape: 'groups',
  path: (env) => join(junieHome(env), 'config.json'),
  // No other event is safe: output on `Stop` keeps a task from finishing, `SessionStart` drops its output, and a
  // `PermissionRequest` hook approves the action. Without the matcher, Junie's own tools, such as `submit`, fire too.
  hooks: [
    { event: 'UserPromptSubmit', words: ['hook-context', '--once', '--junie'], timeout },
    { event: 'UserPromptSubmit', words: ['hook-prompt', '--junie', '--update'], timeout },
    { event: 'PreToolUse', matcher: 'Bash|Read|Edit|Write', words: ['hook-tool', '--junie'], timeout },
    { event: 'SessionEnd', words: ['hook-session-end', '--update'], timeout },
  ],
  windowsShell: 'cmd',
};
