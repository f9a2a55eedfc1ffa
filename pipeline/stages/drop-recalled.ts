import { programName, simpleCommandsOf } from '../commands/command-line.js';
import { readsArchive, scriptReadsArchive } from '../commands/own-commands.js';
import type { Entry, Session } from '../model.js';

/** Raised with any change of what counts as recalled, so that stored sessions are looked at again. */
export const RECALLED_VERSION = '1';

/** Our MCP server and its tool are both named `deja`, and each agent joins the two its own way: `deja/deja`, `mcp__deja__deja`. */
const OWN_TOOL = /^(?:mcp[\W_]+)?deja[\W_]+deja(?![\w-])/i;
/** Tools that no reader knows as a shell, but that run what they are given or report on a command that still runs. */
const SHELL_TOOL =
  /exec|shell|bash|terminal|command|stdin|process|monitor|script|repl(?![a-z])|TaskOutput|(?<![a-z])run/i;
/** A shorter line can be in two outputs by chance. */
const TELLING_CHARACTERS = 8;

/** The name of our own MCP tool, if this text starts with it. */
export function ownToolIn(text: string | null): string | null {
  return OWN_TOOL.exec(text ?? '')?.[0] ?? null;
}

/**
 * Drops what our own MCP tool answered and what our reading commands printed, and keeps the calls. That text is in
 * the archive already: it would be found twice, and would outlive the session that it tells of.
 */
export function dropRecalled<Row extends Entry>(session: Session<Row>): Session<Row> {
  const folder = session.facts.projectDir?.value;
  const trail = new Trail();
  const entries = session.entries.map((entry): Row => {
    const { kind, tool, text, output, summary } = entry;
    if (kind === 'tool' && ownToolIn(tool)) return { ...entry, output: null, summary: null };
    const isRecalled =
      kind === 'command'
        ? readsArchive(text ?? '', folder) || trail.leadsTo(entry)
        : kind === 'tool' && SHELL_TOOL.test(tool ?? '') && (scriptReadsArchive(text ?? '') || trail.leadsTo(entry));
    if (!isRecalled) return entry;
    trail.add(entry);
    // The agent's own words on why it ran the command stay. Some agents put a part of the output there.
    const isQuoted = linesOf(summary).some((line) => output?.includes(line));
    return { ...entry, output: null, summary: isQuoted ? null : summary, verdict: null, error: null };
  });
  return { ...session, entries };
}

/** The ways by which a command's output reaches a later step: a file that it was sent to, or a look at its shell. */
class Trail {
  readonly #files = new Set<string>();
  readonly #lines = new Set<string>();
  #running = false;

  add({ kind, text, output, status }: Entry): void {
    for (const line of linesOf(output)) this.#lines.add(line);
    if (kind !== 'command') return;
    this.#running ||= status === 'running';
    for (const { words, writes } of simpleCommandsOf(text ?? '')) {
      const files = words[0] === 'tee' ? words.slice(1).filter((word) => !word.startsWith('-')) : writes;
      for (const file of files) this.#files.add(programName(file));
    }
  }

  leadsTo({ kind, text, output }: Entry): boolean {
    if (kind === 'tool')
      return this.#running || (this.#lines.size > 0 && linesOf(output).some((line) => this.#lines.has(line)));
    if (this.#files.size === 0) return false;
    const commands = simpleCommandsOf(text ?? '');
    // A file that is written again holds something else.
    for (const { writes } of commands) for (const file of writes) this.#files.delete(programName(file));
    return commands.some(({ words }) => words.slice(1).some((word) => this.#files.has(programName(word))));
  }
}

function linesOf(text: string | null): string[] {
  return (text ?? '')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.length >= TELLING_CHARACTERS);
}
