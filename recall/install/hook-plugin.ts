import type { HookPlugin } from '../../sources/hooks.js';
import { argumentsFor, invocationOf } from './command-line.js';
import { NOTICE, ownFile } from './own-file.js';
import type { Piece } from './piece.js';

const COMMAND = /^const COMMAND = (\[.*\]);\r?$/m;

/** The program through which an agent calls our hooks. */
export function hookPlugin(plugin: HookPlugin): Piece {
  const fileFor = (argv: readonly string[]): Piece => ownFile('hooks', `// ${NOTICE}\n${plugin.text(argv)}`);
  const file = ownFile('hooks', '');
  return {
    ...file,
    add: (text, options) =>
      fileFor([options.launch.node, ...argumentsFor(options.launch, plugin.words)]).add(text, options),
    find: (text) => file.find(text) && [invocationOf(commandIn(text))?.launch ?? {}],
    flaws: (text) => fileFor(commandIn(text)).flaws?.(text) ?? [],
  };
}

/** Empty if an edit has spoilt it. */
function commandIn(text: string): string[] {
  try {
    return (JSON.parse(COMMAND.exec(text)?.[1] ?? '[]') as unknown[]).map(String);
  } catch {
    return [];
  }
}
