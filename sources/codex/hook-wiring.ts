import { join } from 'node:path';
import { eventHooks, type HookList } from '../hooks.js';
import { approval } from './approval.js';
import { codexHome } from './home.js';

/** The most that Codex gives a hook at a session's end. */
const LAST_SECONDS = 3;

// Codex asks again for its approval when a command or a limit changes.
export const hookWiring: HookList = {
  shape: 'groups',
  path: (env) => join(codexHome(env), 'hooks.json'),
  hooks: eventHooks('codex', {
    SessionStart: null,
    UserPromptSubmit: null,
    // `Edit|Write` stands for `apply_patch`.
    PreToolUse: 'Bash|Edit|Write',
    PostToolUse: 'Bash',
    SubagentStart: null,
    Stop: null,
    SessionEnd: null,
  }).map((hook) => (hook.event === 'SessionEnd' ? { ...hook, timeout: LAST_SECONDS } : hook)),
  windowsShell: 'powershell',
  approval,
};
