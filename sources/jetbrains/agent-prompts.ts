import { hashOf } from '../../pipeline/hash.js';
import type { Item, Update } from '../../pipeline/model.js';
import { withoutHookContext } from '../../pipeline/text/hook-context.js';
import { isImageFile, orImageNote } from '../decoders/image-prompt.js';
import { RepeatCounter } from '../decoders/steps.js';

/** What the IDE can leave out when it writes XML: the characters that XML forbids, and those beyond U+FFFF such as emoji. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that XML forbids
const LOST_IN_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]/g;

export interface PromptNames {
  /** By the text that survives in XML, so it is the same in a chat and in its task log. */
  readonly step: string;
  /** By the whole text. Earlier releases archived the prompt under it. For most prompts it equals `step`. */
  readonly exact: string;
}

/** Names a chat's prompts, in order, by text and occurrence: the one thing on which its XML and its task log agree. */
export function promptNamer(): (text: string) => PromptNames {
  const [steps, exacts] = [new RepeatCounter(), new RepeatCounter()];
  return (text) => {
    const whole = withoutHookContext(text).replaceAll('\r\n', '\n');
    return {
      step: `prompt:${steps.next(hashOf(whole.replace(LOST_IN_XML, '').trim()))}`,
      exact: `prompt:${exacts.next(hashOf(whole.trim()))}`,
    };
  };
}

/** The alias finds the prompt where it is archived under its exact name. */
export function promptStep({ step, exact }: PromptNames): Pick<Update, 'step' | 'alias'> {
  return step === exact ? { step } : { step, alias: exact };
}

/** A prompt's entries. One that is only an image says so, and is the person's own though it has no words. */
export function promptItems(text: string, generated: boolean, attachments: readonly Item[]): Item[] {
  const hasImage = attachments.some(({ path, summary }) => isImageFile(path) || isImageFile(summary));
  const shown = orImageNote(text, hasImage);
  return [{ kind: 'prompt', text: shown, generated: generated && shown === text }, ...attachments];
}

export function mayBeDamagedInXml(text: string): boolean {
  return text.search(LOST_IN_XML) >= 0;
}
