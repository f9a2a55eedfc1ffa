import type { Item } from '../../pipeline/model.js';
import { attachmentItem } from '../decoders/dialogue.js';
import { orImageNote } from '../decoders/image-prompt.js';
import { promptItems } from '../decoders/prompt-text.js';
import { type Fields, fieldsOf, listOf, nonBlankOf, textOf } from '../io/fields.js';

const INJECTED_SOURCE = /^(?:agent-|skill-|system$)/;
const IMAGE_FILE = /\.(?:png|jpe?g|gif|webp)$/i;

/** Whether a `user.message` is only the program's word to the model. */
export function isInjected({ content, source, isAutopilotContinuation }: Fields): boolean {
  return (
    isAutopilotContinuation === true ||
    INJECTED_SOURCE.test(textOf(source) ?? '') ||
    (textOf(content) ?? '').trimStart().startsWith('<skill-context')
  );
}

/** A prompt and its attachments. One that a schedule or a command sent sets the agent to work, but nobody typed it. */
export function messageItems({ content, source, attachments }: Fields): Item[] {
  const attached = listOf(attachments).map(fieldsOf);
  const generated = (nonBlankOf(source) ?? 'user') !== 'user';
  const said = promptItems([orImageNote(textOf(content) ?? '', attached.some(isImage))]);
  return [...said.map((item) => (item.kind === 'prompt' ? { ...item, generated } : item)), ...attached.map(attachment)];
}

function isImage({ mimeType, path }: Fields): boolean {
  return textOf(mimeType)?.startsWith('image/') ?? IMAGE_FILE.test(textOf(path) ?? '');
}

/** Only a selection has its text in the log. An issue or a pull request has a title and an address. */
function attachment({ text, displayName, title, url, filePath, path }: Fields): Item {
  const address = textOf(url)?.startsWith('http') ? url : null;
  return attachmentItem(nonBlankOf(filePath ?? path), text ?? address, displayName ?? title ?? null);
}
