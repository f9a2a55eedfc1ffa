import { exitCodeOf } from '../io/fields.js';

/** The last line of a command's output. */
const EXIT_MARKER = /^<(?:shellId: .* completed|(?:command .*)?exited) with exit code (-?\d+)>$/;
const RUNNING_MARKER = /^<command .*(?:still running|started in .*background).*>$/;
const TIMEOUT_MARKER = /^<waiting for command .*timed out.*>$/;
const MAX_MARKER_LENGTH = 1000;
const SHELL_ID = /\b(?:shellId|sessionId|id): ([^\s>]+)/;
const GUIDANCE = 'Additional guidance from postToolUse hooks:';
const GUIDANCE_LEAD = /^Tool "[^"]*" succeeded\. $/;

export interface MarkedOutput {
  /** Without its marker. */
  readonly output: string | null;
  readonly exitCode: number | null;
  readonly unfinished: 'running' | 'unstated' | null;
  /** The shell's id, if the marker names it. */
  readonly shell: string | undefined;
}

/** What a shell's result says in its last line. */
export function markedOutput(told: string | null): MarkedOutput {
  const lastBreak = told?.trimEnd().lastIndexOf('\n') ?? -1;
  const lastLine = told?.slice(lastBreak + 1).trim() ?? '';
  const marker = lastLine.length < MAX_MARKER_LENGTH ? lastLine : '';
  const stated = EXIT_MARKER.exec(marker)?.[1];
  const unfinished = RUNNING_MARKER.test(marker) ? 'running' : TIMEOUT_MARKER.test(marker) ? 'unstated' : null;
  const isMarked = stated !== undefined || unfinished !== null;
  return {
    output: isMarked && told ? told.slice(0, Math.max(0, lastBreak)) : told,
    exitCode: exitCodeOf(stated),
    unfinished,
    shell: isMarked ? SHELL_ID.exec(marker)?.[1] : undefined,
  };
}

/** Cuts what hooks added to a result. A result that ends in its marker has none, and only quotes the words. */
export function withoutGuidance(content: string | null): string | null {
  if (!content?.includes(GUIDANCE) || markedOutput(content).exitCode !== null) return content;
  const at = content.lastIndexOf(GUIDANCE);
  const start = content.lastIndexOf('\n\nTool "', at);
  return start >= 0 && GUIDANCE_LEAD.test(content.slice(start + 2, at)) ? content.slice(0, start) : content;
}
