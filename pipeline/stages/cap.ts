import type { Entry, Facts, Session } from '../model.js';
import { withEllipsis } from '../text/ellipsis.js';
import { mapText } from '../text/text-fields.js';

export const MAX_FIELD_BYTES = 2 ** 20;
/** Every list of sessions repeats a title, and a store may put a whole pasted prompt there. */
const MAX_TITLE_LENGTH = 1000;
/** Stands in the place of an image or another binary file that was inlined in a text. */
export const LEFT_OUT = '[left out]';
const GAP = '\n[… truncated …]\n';
/** DuckDB's client drops a leading byte order mark when it reads a text, so a row with one would look changed on every run. */
const BOM = '\uFEFF';

/** Keeps the head and tail of an oversized field, and makes all text valid Unicode, as the archive will hold it. */
export function capEntries(session: Session): Session {
  return { ...session, entries: session.entries.map(capEntry) };
}

export function capFacts(session: Session): Session {
  return { ...session, facts: mapText(withShortTitle(session.facts), capText) };
}

function withShortTitle(facts: Facts): Facts {
  const { title } = facts;
  if (!title || title.value.length <= MAX_TITLE_LENGTH) return facts;
  return { ...facts, title: { ...title, value: withEllipsis(title.value, MAX_TITLE_LENGTH) } };
}

function capEntry(entry: Entry): Entry {
  let wasCut = false;
  const capped = mapText(entry, (text) => {
    wasCut ||= !fits(text);
    return capText(text);
  });
  return wasCut ? { ...capped, truncated: true } : capped;
}

function fits(text: string): boolean {
  // A UTF-16 unit takes at most three bytes, so most texts need no counting.
  return text.length * 3 <= MAX_FIELD_BYTES || Buffer.byteLength(text) <= MAX_FIELD_BYTES;
}

function capText(whole: string): string {
  const text = whole.startsWith(BOM) ? whole.replace(/^\uFEFF+/, '') : whole;
  if (fits(text)) return text.toWellFormed();
  const half = Math.floor((MAX_FIELD_BYTES - Buffer.byteLength(GAP)) / 2);
  // A cut inside a character decodes as U+FFFD, which is dropped.
  const head = Buffer.from(text.slice(0, half))
    .subarray(0, half)
    .toString()
    .replace(/\uFFFD$/, '');
  const tail = Buffer.from(text.slice(-half))
    .subarray(-half)
    .toString()
    .replace(/^\uFFFD{1,3}/, '');
  return head + GAP + tail;
}
