// Controls that a terminal obeys, and the marks that reorder text around them. Tab and line feed are handled apart.
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Stored text, made safe to print: a control character shows as its picture, such as ␛. */
export function safeText(text: string): string {
  return text.replace(/\r+\n?/g, '\n').replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });
}

/** Safe, and on one line. */
export function safeLine(text: string): string {
  return safeText(text).replace(/\s+/g, ' ').trim();
}
