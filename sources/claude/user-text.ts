import type { Item } from '../../pipeline/model.js';
import { insideTag, promptItems, withoutLeadingTags } from '../decoders/prompt-text.js';

/** Context that the program or the IDE puts in front of a prompt. */
const CONTEXT_TAGS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];
/** How the texts begin that the program writes in the person's place. */
const PROGRAM_TEXT =
  /^\s*(?:<local-command-(?:stdout|stderr|caveat)>|<task-notification>|<user-prompt-submit-hook>|\[Request interrupted by user|Stop hook feedback:)/;
const SLASH_COMMAND = /^\s*<command-(name|message)>/;
/** Commands whose arguments are a setting, not something said. */
const SETTINGS: ReadonlySet<string> = new Set(['effort', 'model', 'rename']);
const SUMMARY_START =
  /^This session is being continued from a previous conversation[\s\S]*?\n(?:Summary:\n|(?=Analysis:))/;
const SUMMARY_END =
  /\n(?:If you need specific details from before compaction|Please continue the conversation from where)/;

/** What the text parts of a `user` line are. */
export type UserText =
  | { readonly type: 'said'; readonly items: readonly Item[] }
  /** The person ran a command with `!`. */
  | { readonly type: 'shell'; readonly command: string }
  | { readonly type: 'shell-output'; readonly output: string }
  | { readonly type: 'nothing' };

export function readUserText(parts: readonly string[]): UserText {
  const own = parts
    .map((part) => withoutLeadingTags(part, CONTEXT_TAGS))
    .filter((part) => part.trim() !== '' && !PROGRAM_TEXT.test(part));
  const [first] = own;
  if (first === undefined) return { type: 'nothing' };
  const command = first.startsWith('<bash-input>') ? insideTag(first, 'bash-input') : null;
  if (command !== null) return { type: 'shell', command };
  if (/^<bash-std(?:out|err)>/.test(first)) {
    const streams = [insideTag(first, 'bash-stdout'), insideTag(first, 'bash-stderr')];
    return { type: 'shell-output', output: streams.filter(Boolean).join('\n') };
  }
  return { type: 'said', items: promptItems(own.map(asTyped)) };
}

/**
 * A slash command as the person typed it; any other text as it is. A command that only the program handles, such as
 * `/clear`, is logged with its name first, and says nothing unless it has arguments.
 */
function asTyped(text: string): string {
  const firstTag = SLASH_COMMAND.exec(text)?.[1];
  const name = firstTag && insideTag(text, 'command-name')?.trim().replace(/^\//, '');
  if (!name) return text;
  const words = insideTag(text, 'command-args')?.trim() ?? '';
  return SETTINGS.has(name) || (firstTag === 'name' && words === '') ? '' : `/${name} ${words}`.trim();
}

/** A compaction's summary without the standard instructions around it, which every search for their words would find. */
export function summaryIn(text: string): string {
  const summary = text.replace(SUMMARY_START, '');
  const end = summary.search(SUMMARY_END);
  return end < 0 ? summary : summary.slice(0, end).trimEnd();
}
