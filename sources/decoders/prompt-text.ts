import type { Item } from '../../pipeline/model.js';
import { attachmentItem } from './dialogue.js';

/** How the IDE's adapters hand an attached file to an agent. The prompt itself gets a link, `[@name](uri)`. */
const ATTACHMENT_START = /(?:^|\n)<context ref="([^"\n]*)">\n?/;
const ATTACHMENT_END = /\n?<\/context>(?=\s*(?:$|<context ref="))/;

/** Removes each complete `<tag>…</tag>` with one of these names from the front of a text. One further in is the person's own. */
export function withoutLeadingTags(text: string, tags: readonly string[]): string {
  let rest = text;
  for (;;) {
    const front = rest.trimStart();
    const tag = tags.find((name) => front.startsWith(`<${name}>`) || front.startsWith(`<${name} `));
    const end = tag === undefined ? -1 : front.indexOf(`</${tag}>`);
    if (end < 0) return rest;
    rest = front.slice(end + `</${tag}>`.length).trimStart();
  }
}

/** The text between the first `<tag>` and the last `</tag>`. Agents do not escape it, so it is no XML. */
export function insideTag(text: string, tag: string): string | null {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? null : text.slice(start + `<${tag}>`.length, end);
}

/** A prompt made of a message's text parts, and after it an attachment for each file that the IDE put in. */
export function promptItems(parts: readonly string[]): Item[] {
  const said: string[] = [];
  const attachments: Item[] = [];
  for (let rest of parts) {
    for (let start = ATTACHMENT_START.exec(rest); start; start = ATTACHMENT_START.exec(rest)) {
      const body = rest.slice(start.index + start[0].length);
      const end = ATTACHMENT_END.exec(body);
      if (!end) break;
      said.push(rest.slice(0, start.index));
      const [, uri = ''] = start;
      const path = pathOfUrl(uri);
      attachments.push(attachmentItem(path, body.slice(0, end.index), (path ?? uri).split('/').at(-1)));
      rest = body.slice(end.index + end[0].length);
    }
    said.push(rest);
  }
  return [{ kind: 'prompt', text: said.filter((text) => text.trim() !== '').join('\n') }, ...attachments];
}

/** The path in a `file:` URL, whichever system wrote it. Null for anything else. */
export function pathOfUrl(url: string): string | null {
  const path = /^file:\/\/([^#]*)/.exec(url)?.[1]?.replace(/^\/(?=[A-Za-z](?::|%3A))/i, '');
  try {
    return path ? decodeURIComponent(path) : null;
  } catch {
    // A bare `%` means that the path was never encoded.
    return path ?? null;
  }
}
