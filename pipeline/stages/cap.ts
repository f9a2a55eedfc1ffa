import type { Entry, Session } from '../model.js';
import { eachSession } from './each-session.js';

export const MAX_FIELD_BYTES = 2 ** 20;
const FIELDS = ['text', 'output', 'summary', 'diff', 'path', 'tool', 'status', 'subagent'] as const;
const GAP = '\n[… truncated …]\n';
/** DuckDB's client drops one from the front of a text that it reads, so the row would never equal its source. */
const BOM = '\uFEFF';

/** Keeps the head and tail of an oversized field, and makes all text valid Unicode, as the archive will hold it. */
export const cap = eachSession((session: Session): Session => {
  const { title } = session.facts;
  const facts = title ? { ...session.facts, title: { ...title, value: capText(title.value) } } : session.facts;
  return { ...session, facts, entries: session.entries.map(capEntry) };
});

function capEntry(entry: Entry): Entry {
  let capped = entry;
  for (const field of FIELDS) {
    const text = entry[field];
    if (text === null || (text.isWellFormed() && !text.startsWith(BOM) && fits(text))) continue;
    capped = { ...capped, [field]: capText(text), truncated: capped.truncated || !fits(text) };
  }
  return capped;
}

function fits(text: string): boolean {
  // A UTF-16 unit takes at most three bytes, so most texts need no counting.
  return text.length * 3 <= MAX_FIELD_BYTES || Buffer.byteLength(text) <= MAX_FIELD_BYTES;
}

function capText(whole: string): string {
  const text = whole.replace(/^\uFEFF+/, '');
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
