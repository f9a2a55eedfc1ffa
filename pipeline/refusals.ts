/** Why a step did not run its course, as its agent worded it to the model. */
export interface Refusal {
  /** `declined`: by the person. `barred`: by a hook or a rule, or it never started. `stopped`: on its way. */
  readonly cause: 'declined' | 'barred' | 'stopped';
  /** What the person typed. */
  readonly words: string | null;
}

/** How each wording starts. A program's own "permission denied" must match none. */
const WORDINGS: Readonly<Record<Refusal['cause'], readonly RegExp[]>> = {
  declined: [
    // Claude Code
    /The user doesn't want to (?:proceed with this tool use|take this action)/,
    /Permission for this tool use was denied/,
    /The agent proposed a plan that was rejected by the user/,
    // Its ACP adapter, and other hosts
    /User (?:refused permission to run tool|rejected (?:request to exit plan mode|tool use)|denied (?:permission|tool execution))/,
    // Codex
    /(?:exec command |patch )?rejected by user/,
    /user (?:rejected|cancelled) MCP tool call/,
    // Copilot CLI, opencode and Kilo Code
    /The user rejected (?:this tool call|permission to use this specific tool call)/,
    /The user (?:declined this tool call|dismissed this question)/,
    // Cline
    /The user denied this operation/,
    /Tool "[^"\n]+" was (?:denied|rejected) by (?:the )?user|Denied by user/,
    // The IDE's MCP server
    /User rejected command execution/,
    // Junie
    /Human rejected execution of the given action/,
  ],
  barred: [
    // Claude Code
    /Sibling tool call errored|Cancelled: parallel tool call |Streaming fallback - tool execution discarded/,
    /InputValidationError: |No such tool available: /,
    /Hook PreToolUse:\S+ denied this tool|PreToolUse:\S+ hook (?:blocking )?error|Execution stopped by (?:PreToolUse )?hook/,
    /\w+ operation blocked by hook|Blocked by hook|Blocked: sleep \d/,
    /Permission to use \S+ (?:with command [\s\S]+ )?has been (?:auto-)?denied/,
    /Permission for this action (?:has been|was) denied|Tool permission request failed/,
    /Claude requested permissions to /,
    /This (?:\w+ )?command (?:requires approval|contains multiple operations)/,
    /[^\n]{1,600} was blocked\. For security, Claude Code may only /,
    /File is in a directory that is denied by your permission settings/,
    // Codex
    /(?:Command|Tool call) blocked by PreToolUse hook/,
    /(?:exec command|patch) rejected: |This action was rejected due to unacceptable risk/,
    /[^\n]{1,600} rejected: blocked by policy|approval policy is \w+; reject command/,
    /failed to parse function arguments|unsupported (?:custom tool )?call: /,
    // Copilot CLI
    /Denied by preToolUse hook|Permission denied and could not request permission from user/,
    /Permission to run this tool was denied|Tool '[^'\n]+' does not exist|Command not executed\./,
    // opencode and Kilo Code
    /The user has specified a rule which prevents you from using this specific tool call/,
    /The \S+ tool was called with invalid arguments|The arguments provided to the tool are invalid/,
    // Cline
    /Skipping tool (?:\[[^\n]+\] )?due to user rejecting a previous tool/,
    /Tool "[^"\n]+" (?:is disabled by policy|requires approval|was not approved)/,
    /Tool \S+ was blocked by a runtime hook|Tool call \S+ was rejected before execution/,
    // Any MCP server
    /MCP error -32602: (?:Input validation error|Invalid arguments)/,
  ],
  stopped: [
    /\[Request interrupted by user|Interrupted by user|Tool use aborted/,
    /(?:Wall time: [\d.]+ seconds\n)?aborted by user/,
    /Tool execution (?:aborted|interrupted)/,
    /Task was interrupted before this tool call could be completed/,
    /ERROR: User cancelled the action/,
  ],
};

const CAUSES = (['declined', 'barred', 'stopped'] as const).map((cause) => {
  const wordings = WORDINGS[cause].map(({ source }) => source).join('|');
  return { cause, start: new RegExp(`^\\s*(?:<tool_use_error>)?(?:Error: )?(?:${wordings})`) };
});

/** Codex wraps the reason why it started no process. */
const NOT_SPAWNED = /^(?:(?:exec_command failed|execution error)\b[\s\S]*?[:"] ?)?Rejected\(\\?"(.{0,40})/;
/** opencode adds this to what a command had printed. */
const ABORTED_AT_END = /(?:\nTool execution aborted|\nUser aborted the command\n<\/\w+>)\s*$/;
/** No wording is longer, even with the command that some quote. */
const HEAD_LENGTH = 8000;

const BEFORE_WORDS = /[Tt]he user said:|reason for the rejection:|with the following feedback:|User feedback:/;
const AFTER_WORDS = /\n\nNote: The user's next message may contain|\n<system-reminder>|<\/tool_use_error>/;
/** What Claude Code puts in the place of the person's words when they press a button. */
const BUTTON_WORDS =
  /^(?:The user (?:wants to clarify these questions|has indicated they)|User chose to stay in plan mode)/;

/**
 * Reads the output of a step that failed. Null if it failed of itself.
 *
 * @param exitCode A command that has one did run, so it can only have been stopped.
 */
export function refusalIn(output: string, exitCode: number | null = null): Refusal | null {
  const cause = causeIn(output);
  if (cause === undefined || (exitCode !== null && cause !== 'stopped')) return null;
  return { cause, words: cause === 'declined' ? wordsIn(output) : null };
}

function causeIn(output: string): Refusal['cause'] | undefined {
  const head = output.slice(0, HEAD_LENGTH);
  const reason = NOT_SPAWNED.exec(head)?.[1];
  if (reason !== undefined) return reason.includes('rejected by user') ? 'declined' : 'barred';
  const stated = CAUSES.find(({ start }) => start.test(head))?.cause;
  return stated ?? (ABORTED_AT_END.test(output.slice(-100)) ? 'stopped' : undefined);
}

function wordsIn(output: string): string | null {
  // Further down, as in a plan that is quoted, the phrase is not the agent's.
  const [firstLine = ''] = output.trimStart().split('\n', 1);
  const lead = BEFORE_WORDS.exec(firstLine);
  if (!lead) return null;
  const [typed = ''] = output
    .trimStart()
    .slice(lead.index + lead[0].length)
    .split(AFTER_WORDS, 1);
  const words = typed.trim();
  return words === '' || BUTTON_WORDS.test(words) ? null : words;
}
