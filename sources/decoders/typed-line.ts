// What a line means that the person typed at an agent's prompt.
import type { Item } from '../../pipeline/model.js';
import { UNSTATED } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';

/** A prompt can also start with a path, but that goes on with another slash or a dot. */
const SLASH_COMMAND = /^\/([\w:-]+)(?:\s|$)/;

/** The name of the slash command that the line is, if it is one. */
export function slashCommandIn(line: string): string | undefined {
  return SLASH_COMMAND.exec(line)?.[1];
}

/** The entries of a line that starts with `!`. Nothing tells how its command ended. */
export function shellLineItems(line: string): Item[] {
  return callItems({ type: 'run', command: line.slice(1).trim(), byPerson: true }, UNSTATED);
}
