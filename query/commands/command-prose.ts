import { COMMAND_CHARACTERS, HERE_DOCUMENT } from '../../pipeline/commands/command-line.js';

const QUOTED = String.raw`(?:"(?:\\.|[^"\\])*"|'[^']*')+`;
const PROSE_FLAG = '(?:--(?:message|body|title|notes?|description|comment|reason|prompt)[ =]|\\bbody=|\\becho )';
const PROSE = new RegExp(`(${PROSE_FLAG})${QUOTED}`, 'gs');
/** Other programs mean other things by these: `pytest -m "not slow"`. */
const SHORT_PROSE = new RegExp(`( -(?:[a-z]{0,3}m|[bt]) ?)${QUOTED}`, 'gs');
/** Any program may be handed a note. A quoted script starts after `-c` or `-e`. */
const QUOTATION = new RegExp(`( -[a-z]?[ce] )?${QUOTED}`, 'gs');
const SENTENCE = /(?: [A-Za-z]{1,20}[,.:;]?){7}/;
const TAKES_MESSAGE = /\b(?:git|hg|jj|svn|gh|glab) /;
const INTERPRETER =
  /(?:^|[\s/(])(?:python[\d.]*|node|bun|deno|tsx|ruby|perl|php|(?:ba|z|s)?sh|psql|mysql|sqlite3?|sql|duckdb|kubectl)\s[^;&|]*$/;

/** A command without what it says to people: messages, and here-documents other than a script that it runs. */
export function withoutProse(command: string): string {
  const start = command.slice(0, COMMAND_CHARACTERS);
  if (!/["']|<</.test(start)) return start;
  const line = start
    .replace(HERE_DOCUMENT, (_, __, ___, rest: string) => rest)
    .replace(PROSE, '$1')
    .replace(QUOTATION, (quoted, script) => (!script && SENTENCE.test(quoted) ? '' : quoted));
  return TAKES_MESSAGE.test(line) ? line.replace(SHORT_PROSE, '$1') : line;
}

/** The here-documents that an interpreter runs. */
export function scriptsOf(command: string): string {
  const text = command.slice(0, COMMAND_CHARACTERS);
  const isRun = (at: number): boolean =>
    INTERPRETER.test(text.slice(Math.max(text.lastIndexOf('\n', at) + 1, at - 200), at));
  return [...text.matchAll(HERE_DOCUMENT)].flatMap((found) => (isRun(found.index) ? [found[0]] : [])).join('\n');
}
