const OPEN = '<additional_context>';
const CLOSE = '</additional_context>';

/** Removes each complete context section at the front of a text. A tag further in is the person's own. */
export function withoutHookContext(text: string): string {
  let rest = text;
  for (let front = text.trimStart(); front.startsWith(OPEN); front = rest) {
    const end = front.indexOf(CLOSE);
    if (end < 0) break;
    // Only line breaks are dropped after a section: the first line of a command's output may be indented.
    rest = front.slice(end + CLOSE.length);
    const next = rest.trimStart();
    rest = next.startsWith(OPEN) ? next : rest.replace(/^(?:\s*\n| +)/, '');
  }
  return rest;
}
