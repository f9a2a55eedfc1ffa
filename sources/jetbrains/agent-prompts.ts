import { hashOf } from '../../pipeline/hash.js';
import { withoutHookContext } from '../../pipeline/hook-context.js';
import { Occurrences } from '../decoders/occurrences.js';

/** Names a chat's prompts, in order, by text and occurrence: the one thing on which its XML and its task log agree. */
export function promptNamer(): (text: string) => string {
  const occurrences = new Occurrences();
  return (text) => `prompt:${occurrences.next(hashOf(withoutHookContext(text).replaceAll('\r\n', '\n').trim()))}`;
}
