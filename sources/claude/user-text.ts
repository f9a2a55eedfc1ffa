import type { Item } from '../../pipeline/model.js';
import { whoSaid } from '../../pipeline/text/speakers.js';
import { orImageNote } from '../decoders/image-prompt.js';
import { insideTag, promptItems, withoutLeadingTags } from '../decoders/prompt-text.js';
import { slashCommand } from './slash-commands.js';

/** Context that the program or the IDE puts in front of a prompt. */
const CONTEXT_TAGS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];
/** How the texts begin that the program writes in the person's place. */
const PROGRAM_TEXT =
  /^\s*(?:<local-command-(?:stdout|stderr|caveat)>|<task-notification>|<user-prompt-submit-hook>|\[Request interrupted by user|Stop hook feedback:)/;
const SLASH_COMMAND = /^\s*<command-(name|message)>/;
const HOOK_STOP = /^(?:Operation stopped by hook|UserPromptSubmit operation blocked by hook)\b/;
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

/** @param hasImage An image came with them, which is a prompt even without words. */
export function readUserText(parts: readonly string[], hasImage: boolean): UserText {
  const own = parts
    .map((part) => withoutLeadingTags(part, CONTEXT_TAGS))
    .filter((part) => part.trim() !== '' && !PROGRAM_TEXT.test(part));
  const [first] = own;
  if (first === undefined)
    return hasImage ? { type: 'said', items: promptItems([orImageNote('', true)]) } : { type: 'nothing' };
  const command = first.startsWith('<bash-input>') ? insideTag(first, 'bash-input') : null;
  if (command !== null) return { type: 'shell', command };
  if (/^<bash-std(?:out|err)>/.test(first)) {
    const streams = [insideTag(first, 'bash-stdout'), insideTag(first, 'bash-stderr')];
    return { type: 'shell-output', output: streams.filter(Boolean).join('\n') };
  }
  return { type: 'said', items: promptItems(own.map(asTyped)) };
}

/** A slash command as the person typed it; any other text as it is. A built-in command is logged with its name first. */
function asTyped(text: string): string {
  const firstTag = SLASH_COMMAND.exec(text)?.[1];
  const name = firstTag && insideTag(text, 'command-name')?.trim().replace(/^\//, '');
  return name ? slashCommand(name, insideTag(text, 'command-args') ?? '', firstTag === 'name') : text;
}

/** Whether this is the program's notice that a hook kept a prompt from the agent, and no person's question about one. */
export function isHookStop(text: string): boolean {
  return HOOK_STOP.test(text) && whoSaid(text).typed === '';
}

/** A compaction's summary without the standard instructions around it, which every search for their words would find. */
export function summaryIn(text: string): string {
  const summary = text.replace(SUMMARY_START, '');
  const end = summary.search(SUMMARY_END);
  return end < 0 ? summary : summary.slice(0, end).trimEnd();
}
