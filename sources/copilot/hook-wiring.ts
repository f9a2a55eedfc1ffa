import { join } from 'node:path';
import { eventHooks, type HookList } from '../hooks.js';
import { homeOf } from './home.js';

export const hookWiring: HookList = {
  shape: 'own',
  path: (env) => join(homeOf(env), 'hooks', 'deja-etl.json'),
  hooks: eventHooks('copilot', {
    sessionStart: null,
    userPromptSubmitted: null,
    preToolUse: 'bash|powershell|view|edit|create|apply_patch',
    postToolUse: 'bash|powershell',
    preCompact: null,
    subagentStart: null,
    agentStop: null,
    sessionEnd: null,
  }),
  windowsShell: 'powershell',
};
