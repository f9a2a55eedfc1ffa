import type { Draft, Session } from '../model.js';

/** Our MCP server and its tool are both named `deja`, and each agent joins the two its own way: `deja/deja`, `mcp__deja__deja`. */
const OWN_TOOL = /^(?:mcp[\W_]+)?deja[\W_]+deja(?![\w-])/i;

/** The name of our own MCP tool, if this text starts with it. */
export function ownToolIn(text: string | null): string | null {
  return OWN_TOOL.exec(text ?? '')?.[0] ?? null;
}

/** Drops what our own MCP tool answered, and keeps the call. The answer is in the archive already, and would be found twice. */
export function dropRecalled(session: Session<Draft>): Session<Draft> {
  const entries = session.entries.map((entry) =>
    entry.kind === 'tool' && ownToolIn(entry.tool) ? { ...entry, output: null, summary: null } : entry,
  );
  return { ...session, entries };
}
