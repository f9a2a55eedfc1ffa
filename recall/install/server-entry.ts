import type { Node } from 'jsonc-parser';
import { UserError } from '../../pipeline/errors.js';
import { argumentsFor, type Invocation, invocationOf } from './command-line.js';
import { member, settingsOf, without, withValue } from './json-text.js';
import type { Piece } from './piece.js';

const PATH = ['mcpServers', 'deja'] as const;

/** The server `deja` in an `mcp.json`. */
export const serverEntry: Piece = {
  name: 'server',

  add(text, { launch, force }) {
    const wanted = { command: launch.node, args: argumentsFor(launch, ['mcp']) };
    const entry = entryIn(text);
    if (entry && ourInvocation(entry)) {
      // Key by key, so that what the person added, such as `env`, survives a repair.
      return withValue(withValue(text, [...PATH, 'command'], wanted.command), [...PATH, 'args'], wanted.args);
    }
    if (entry && !force) {
      throw new UserError('has a server named "deja" that belongs to another program. Pass --force to replace it.');
    }
    return withValue(text, PATH, wanted);
  },

  remove(text) {
    const entry = entryIn(text);
    return entry && ourInvocation(entry) ? without(text, entry) : text;
  },

  find(text) {
    const found = ourInvocation(entryIn(text));
    return found && [found.launch];
  },
};

function entryIn(text: string): Node | undefined {
  return PATH.reduce(member, settingsOf(text));
}

function ourInvocation(entry: Node | undefined): Invocation | null {
  const words = [member(entry, 'command'), ...(member(entry, 'args')?.children ?? [])];
  const found = invocationOf(words.map((word) => (word?.type === 'string' ? String(word.value) : '')));
  return found?.command === 'mcp' ? found : null;
}
