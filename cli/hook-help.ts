import type { HookName } from '../recall/hooks/answer.js';

export const HOOKS: Readonly<Record<HookName, string>> = {
  'hook-context': 'Print a digest of the latest work in the project',
  'hook-prompt': 'Print past work that bears on a prompt, if any',
  'hook-tool': 'Print a note on a command or file that has history',
  'hook-session-end': 'Mark a session as no longer live',
};

/** For the program's help. */
export const HOOK_LIST = `
Hooks, which \`install junie-auto\` wires:
${Object.entries(HOOKS)
  .map(([name, summary]) => `  ${name.padEnd(16)}  ${summary}`)
  .join('\n')}`;

export function hookHelp(name: HookName): string {
  return `Usage: deja-etl ${name} [options] < payload.json

${HOOKS[name]}.
It reads the agent's JSON payload on stdin, gives up after two seconds, and always exits 0.

Options:
  --junie          the payload is Junie's, whose cwd is not the project
  --once           with hook-context, print only on a session's first prompt
  --db <file>      the archive
  --config <file>  the config file
  --demo           use the archive of the sample history
  -h, --help       display this help

Example:
  echo '{"project_path": "/home/dev/src/shop", "prompt": "checkout runs out of connections",
    "tool_input": {"command": "./gradlew loadTest"}}' | deja-etl ${name} --demo
`;
}
