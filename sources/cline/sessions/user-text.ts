import type { Item } from '../../../pipeline/model.js';
import { attachmentItem } from '../../decoders/dialogue.js';
import { orImageNote } from '../../decoders/image-prompt.js';
import { promptItems, withoutLeadingTags } from '../../decoders/prompt-text.js';
import { type Fields, integerOf, nonBlankOf, textOf } from '../../io/fields.js';

// What is inside these tags is not escaped, so they are no XML.
const WRAPPER = /^<user_(input|command)\b([^>]*)>([\s\S]*)<\/user_\1>/;
const ATTACHMENT_START = /(?:^|\n)<file_content path="([^"\n]*)">\n?/;

const PROGRAMS_TEXT = /^\s*(?:\[TASK RESUMPTION\]|The user approved switching to act mode\.)/;
const PROGRAMS_KIND = /compaction|_reminder$|_notice$/;
const CONVERTED = 'Warning: this is a legacy conversation';

/** Whether Cline itself wrote this `user` message. */
export function isProgramsMessage({ userRunSpan, displayRole, kind }: Fields): boolean {
  return (
    integerOf(userRunSpan) === 0 ||
    displayRole === 'system' ||
    displayRole === 'status' ||
    PROGRAMS_KIND.test(textOf(kind) ?? '')
  );
}

/** Cline puts this text after the history that it converted from a task. */
export function endsConvertedTask({ text }: Fields): boolean {
  return unwrapped(textOf(text) ?? '').startsWith(CONVERTED);
}

/** The prompt in a message's `text`, `image` and `file` blocks, and after it the attached files. */
export function userItems(blocks: readonly Fields[]): Item[] {
  const said: string[] = [];
  const files: Item[] = [];
  for (const block of blocks) {
    if (block.type === 'file') files.push(attachmentItem(nonBlankOf(block.path), block.content));
    const [words = '', ...attached] = unwrapped(textOf(block.text) ?? '').split(ATTACHMENT_START);
    if (PROGRAMS_TEXT.test(words)) continue;
    said.push(attached.length > 0 ? words.trimEnd() : words);
    for (let at = 0; at < attached.length; at += 2) {
      const [path = '', content = ''] = attached.slice(at, at + 2);
      const end = content.lastIndexOf('</file_content>');
      files.push(attachmentItem(path, end < 0 ? content : content.slice(0, end).replace(/\n$/, '')));
      if (end >= 0) said.push(content.slice(end + '</file_content>'.length).trim());
    }
  }
  const hasImage = blocks.some(({ type }) => type === 'image');
  return [...promptItems(said.join('').trim() === '' ? [orImageNote('', hasImage)] : said), ...files];
}

/** A slash command is logged as what it expanded to, and gets its name back in front. */
function unwrapped(logged: string): string {
  const text = withoutNotice(logged);
  const [whole, tag, attributes = '', inside = ''] = WRAPPER.exec(text) ?? [];
  if (whole === undefined) return text;
  const slash = /\bslash="([^"]*)"/.exec(attributes)?.[1];
  const words = withoutNotice(inside) + text.slice(whole.length);
  if (slash !== undefined) return `/${slash} ${words}`;
  return tag === 'input' && words.startsWith('<user_command') ? unwrapped(words) : words;
}

function withoutNotice(text: string): string {
  return withoutLeadingTags(text, ['mode_notice']);
}
