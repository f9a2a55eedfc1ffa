import { SaxesParser } from 'saxes';
import type { ReadReport } from '../../pipeline/read-report.js';
import { MAX_DEPTH } from './limits.js';

/** The IDE keeps every value in an attribute, so element text is not collected. */
export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: XmlElement[];
  /** False if the parser met a fault inside it, or never saw its end. */
  intact: boolean;
}

/** A stretch of a file that starts with an opening tag. */
export interface Fragment {
  readonly text: string;
  readonly line: number;
}

const NOT_PREDEFINED = /&(?!(?:amp|lt|gt|quot|apos|#10|#13|#9);)(?:#(\d{1,7});|#x([\da-fA-F]{1,6});)?/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that XML forbids
const FORBIDDEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\ufdd0]/g;
/** A noncharacter that XML allows. With four hex digits, it carries a forbidden character past the parser. */
const CARRIER = '\ufdd0';
const CARRIED = /\ufdd0([\da-f]{4})/g;

/** An element in memory can take a hundred times the bytes of its tag. */
const ELEMENTS_PER_CHECK = 10_000;

/** Ends the parse from inside a handler. */
class Stop extends Error {}
const STOP = new Stop();

/**
 * Cuts a text before each opening tag of this name. A raw `<` cannot stand inside a value, so the cuts are sound, and
 * each piece can be parsed by itself: damage in one chat then costs none of the others.
 */
export function* fragments({ text, line: firstLine }: Fragment, tag: string): Iterable<Fragment> {
  let start = -1;
  let line = firstLine;
  let nextBreak = text.indexOf('\n');
  for (const { index } of text.matchAll(new RegExp(`<${tag}[\\s>/]`, 'g'))) {
    if (start >= 0) yield { text: text.slice(start, index), line };
    for (; nextBreak >= 0 && nextBreak < index; nextBreak = text.indexOf('\n', nextBreak + 1)) line++;
    start = index;
  }
  if (start >= 0) yield { text: text.slice(start), line };
}

/** Parses the element at the start of a fragment, as far as it goes. Damage is reported, and what was read is kept. */
export function parseElement(fragment: Fragment, path: string, report: ReadReport): XmlElement | null {
  const parser = new SaxesParser();
  const open: XmlElement[] = [];
  let root: XmlElement | null = null;
  let damaged = false;
  let elements = 0;
  /** How many of the open elements, from the innermost, began after the last fault. */
  let sound = 0;
  const damage = (code: 'bad-xml' | 'too-deep', detail: string): void => {
    if (!damaged) report.damage(path, fragment.line + parser.line - 1, code, detail);
    damaged = true;
  };
  const text = parseable(fragment.text, () =>
    damage('bad-xml', 'not well-formed XML: an & that starts no known entity'),
  );
  // Nobody pastes this one. It is what a crash leaves in place of a block that was never written.
  if (fragment.text.includes('\0')) damage('bad-xml', 'not well-formed XML: zero bytes');
  const carries = text.includes(CARRIER);

  // saxes makes an Error, stack trace included, for each fault; garbage would give one for every character.
  parser.fail = () => {
    damage('bad-xml', 'not well-formed XML');
    sound = 0;
    return parser;
  };
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length >= MAX_DEPTH) {
      damage('too-deep', `nested deeper than the limit of ${MAX_DEPTH} levels`);
      throw STOP;
    }
    if (elements++ % ELEMENTS_PER_CHECK === 0) report.checkHeap();
    const element = { name, attributes: carries ? restored(attributes) : attributes, children: [], intact: false };
    open.at(-1)?.children.push(element);
    open.push(element);
    sound++;
    root ??= element;
  });
  parser.on('closetag', () => {
    const element = open.pop();
    if (element) element.intact = sound > 0;
    sound = Math.max(0, sound - 1);
    if (open.length === 0) throw STOP;
  });
  try {
    parser.write(text).close();
  } catch (error) {
    if (error !== STOP) throw error;
  }
  return root;
}

/**
 * People paste terminal output into chats, and XML 1.0 has no way to write its control characters; Java also writes an
 * emoji as two references. Neither is damage. A bare `&` is, and would make the parser swallow what follows.
 */
function parseable(text: string, onBareAmpersand: () => void): string {
  const carried = (code: number): string => CARRIER + code.toString(16).padStart(4, '0');
  return text
    .replace(FORBIDDEN, (char) => carried(char.charCodeAt(0)))
    .replace(NOT_PREDEFINED, (whole: string, decimal?: string, hex?: string) => {
      const code = decimal ? Number(decimal) : Number.parseInt(hex ?? '', 16);
      if (code <= 0xffff) return carried(code);
      if (code <= 0x10ffff) return whole;
      onBareAmpersand();
      return `&amp;${whole.slice(1)}`;
    });
}

function restored(attributes: Readonly<Record<string, string>>): Record<string, string> {
  const character = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return Object.fromEntries(
    Object.entries(attributes).map(([name, value]) => [name, value.replace(CARRIED, character)]),
  );
}

export function* descendants(element: XmlElement | null | undefined, name: string): Iterable<XmlElement> {
  for (const child of element?.children ?? []) {
    if (child.name === name) yield child;
    else yield* descendants(child, name);
  }
}

/** An object's own field. Names such as `uid` and `text` recur at several depths, so only children are looked at. */
export function option(element: XmlElement | undefined, name: string): XmlElement | undefined {
  return element?.children.find((child) => child.name === 'option' && child.attributes.name === name);
}

export function optionValue(element: XmlElement | undefined, name: string): string | null {
  return option(element, name)?.attributes.value ?? null;
}
