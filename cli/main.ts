import { parseArgs } from 'node:util';

const args = process.argv.slice(2);
const options = { db: { type: 'string' }, config: { type: 'string' } } as const;
const [first, second] = parseArgs({ args, options, strict: false }).positionals;

// Hooks bypass commander: they run before each prompt and tool call, and its exit code for bad usage would block those.
if (first?.startsWith('hook-')) hook(first, args);
else if (first === 'help' && second?.startsWith('hook-')) hook(second, ['-h']);
else void import('./program.js').then(({ runAndEnd }) => runAndEnd(args, first));

function hook(name: string, args: string[]): void {
  void import('./hooks.js').then(({ runHook }) => runHook(name, args));
}
