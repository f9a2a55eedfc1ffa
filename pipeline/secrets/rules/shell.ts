// The pieces of a shell line that the rules about commands are built from.
import { patternRule, type Rule } from './rule.js';
import { isLiteral } from './values.js';

/** One shell word that is not an option. The groups leave its quotes out. */
export const WORD =
  /(?:'([^'\n]{1,4096})'|\\{0,7}"((?:[^"\\\n]|\\.){1,4096}?)\\{0,7}"|([^\s'"`;|&<>\\-][^\s'"`;|\\]{0,4095}))/.source;

/** Any number of further arguments of the same command, across continued lines. */
export const ARGUMENTS = /(?:[^\n|;&]|\\\r?\n){0,400}?/.source;

/** Not the end of a longer word. */
export const COMMAND_START = /(?:(?<!\w)|(?<=\\n))/.source;

/**
 * Makes rules for a secret that follows a command, with nothing but other arguments between. `triggers` are separated by
 * commas. The secret is the first group of `argument`.
 */
export function commandRule(kind: string, accepts: (secret: string) => boolean = isLiteral) {
  return (triggers: string, command: RegExp, argument: string): Rule => {
    const pattern = new RegExp(`${COMMAND_START}(?:${command.source})(?= )${ARGUMENTS} ${argument}`);
    return patternRule(kind, triggers.split(','), pattern, accepts);
  };
}
