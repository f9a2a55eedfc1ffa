const HOOKS = {
  'hook-event': "Answer an agent's event, in the form that the agent reads",
  'hook-context': 'Print a digest of the latest work in the project',
  'hook-prompt': 'Print past work that bears on a prompt, if any',
  'hook-tool': 'Print a note on a command or file that has history',
  'hook-session-end': 'Mark a session as no longer live',
};

type HookName = keyof typeof HOOKS;

export function isHookName(name: string): name is HookName {
  return Object.hasOwn(HOOKS, name);
}

/** For the program's help. */
export const HOOK_LIST = `
Hooks, which \`install <agent>-auto\` wires:
${Object.entries(HOOKS)
  .map(([name, summary]) => `  ${name.padEnd(16)}  ${summary}`)
  .join('\n')}`;

const PLAIN_OPTIONS = `  --junie          the payload is Junie's, whose cwd is not the project
  --once           with hook-context, print only on a session's first prompt
  --update         bring the archive up to date when the turn or the session ends
`;

export function hookHelp(name: HookName): string {
  const isEvent = name === 'hook-event';
  return `Usage: deja-etl ${name}${isEvent ? ' <agent> [event]' : ''} [options] < payload.json

${HOOKS[name]}.
It reads the agent's JSON payload on stdin, gives up after ${isEvent ? 'four' : 'two'} seconds, and always exits 0.

Options:
${isEvent ? '' : PLAIN_OPTIONS}  --db <file>      the archive
  --config <file>  the config file
  --demo           use the archive of the sample history
  -h, --help       display this help

Example:
  echo '{"${isEvent ? 'cwd' : 'project_path'}": "/home/dev/src/shop", "prompt": "checkout runs out of connections",
    "tool_input": {"command": "./gradlew loadTest"}}' | deja-etl ${name}${isEvent ? ' claude UserPromptSubmit' : ''} --demo
`;
}
