// A line that a program printed has quotes, capitals and numbers that its reader does not mean as a query.

/** The `:471:4` of `main.go:471:4: unused`. */
const LINE_NUMBER = /(?<=\.[a-z]{1,5}):\d+(?::\d+\b|(?=:))/;
const BEFORE_NOT = /^(SHOULD|MUST|MAY|CAN|COULD|WILL|WOULD|DO|DOES|DID|IS|ARE|WAS|WERE|HAS|HAVE)$/;
const AFTER_NOT =
  /^(NULL|FOUND|EXISTS?|IN|LIKE|VALID|SET|ALLOWED|PERMITTED|AUTHORIZED|ACCEPTABLE|IMPLEMENTED|SUPPORTED|MODIFIED|AVAILABLE)\W*$/;

/** Whether the text has punctuation that programs print and people seldom type: `a: b`, `a=b`, `a(b` or `[a`. */
export function isPastedLine(text: string): boolean {
  return /\S: |\w=|\w\([^)]|\[/.test(text);
}

/** The same error is seldom on the same line twice. */
export function withoutLineNumber(token: string): string {
  return token.replace(LINE_NUMBER, ' ');
}

/** Whether a NOT between these tokens is part of an error or of SQL. As an operator, it would rule out the wanted sessions. */
export function isPastedNot(before = '', after = ''): boolean {
  return BEFORE_NOT.test(before) || AFTER_NOT.test(after);
}

/** Whether the quotes are the line's own, as in `msg="no route"` or `load: cannot open the file "a.txt"`. */
export function hasPastedQuotes(text: string): boolean {
  const outside = text.replace(/"[^"]*"/g, '"');
  return /\w[=(]"|":/.test(outside) || (/\S: /.test(outside) && (outside.match(/\w+/g)?.length ?? 0) > 3);
}
