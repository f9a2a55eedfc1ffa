import { readFileSync } from 'node:fs';
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { messageOf, UserError } from '../../pipeline/errors.js';
import { isFields } from '../../sources/io/fields.js';
import { SOURCE_NAMES } from '../../sources/registry.js';
import { rootNames } from './root-names.js';

const TEXT_KEYS = ['db', 'name', 'modelsDir'] as const;
const LIST_KEYS = [
  ...SOURCE_NAMES.map((source) => rootNames(source).key),
  'sources',
  'exclude',
  'noRecall',
  'redact',
] as const;

const KEYS = [...TEXT_KEYS, ...LIST_KEYS, 'projectAliases'];

export type Config = { readonly [Key in (typeof TEXT_KEYS)[number]]?: string } & {
  readonly [Key in (typeof LIST_KEYS)[number]]?: readonly string[];
} & { readonly projectAliases?: Readonly<Record<string, string>> };

/** It becomes a folder's name in exports. */
const ARCHIVE_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

const BACKSLASH = String.raw`a backslash starts an escape. Write a Windows path as "C:\\Users" or "C:/Users".`;
const NUMBER = 'a number is malformed. Text needs double quotes.';

/** The parser's codes, in plain words. */
const SYNTAX_FAULTS: Readonly<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidEscapeCharacter: BACKSLASH,
  InvalidUnicode: BACKSLASH,
  InvalidCharacter: 'a string holds a tab or another control character.',
  InvalidSymbol: 'keys and text need plain double quotes, and a comment starts with //.',
  InvalidNumberFormat: NUMBER,
  UnexpectedEndOfNumber: NUMBER,
  PropertyNameExpected: 'a key in double quotes is missing.',
  ValueExpected: 'a value is missing.',
  ColonExpected: 'a colon is missing after a key.',
  CommaExpected: 'a comma is missing, here or at the end of the line before.',
  CloseBraceExpected: 'a closing } is missing.',
  CloseBracketExpected: 'a closing ] is missing.',
  EndOfFileExpected: 'there is more after the closing }.',
  InvalidCommentToken: 'a comment cannot stand here.',
  UnexpectedEndOfComment: 'a comment has no closing */.',
  UnexpectedEndOfString: 'a string has no closing quote. A backslash just before one must be doubled.',
  '<unknown ParseErrorCode>': 'this is not JSON.',
};

export function readConfig(path: string): Config {
  const refuse = (cause: string): UserError => new UserError(`The config file ${path} ${cause}`);
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw refuse(`cannot be read: ${messageOf(error)}`);
  }

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw refuse(`does not parse. Line ${line}: ${SYNTAX_FAULTS[printParseErrorCode(first.error)]}`);
  }
  if (tree === undefined) return {};
  if (tree.type !== 'object') throw refuse('must hold one object.');
  // The second "exclude" would silently cancel the first.
  const keys = (tree.children ?? []).map((property): unknown => property.children?.[0]?.value);
  const twice = keys.find((key, n) => keys.indexOf(key) < n);
  if (twice !== undefined) throw refuse(`has the key "${twice}" twice.`);
  const config: object = getNodeValue(tree);

  const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';
  for (const [key, value] of Object.entries(config)) {
    if (TEXT_KEYS.some((known) => known === key)) {
      if (!isText(value)) throw refuse(`needs a string for "${key}".`);
      if (key === 'name' && !ARCHIVE_NAME.test(value)) {
        throw refuse('needs a "name" of up to 64 letters, digits, dots, dashes and underscores.');
      }
    } else if (LIST_KEYS.some((known) => known === key)) {
      if (!Array.isArray(value) || !value.every(isText))
        throw refuse(`needs a list of non-empty strings for "${key}".`);
    } else if (key === 'projectAliases') {
      if (!isFields(value) || !Object.entries(value).flat().every(isText)) {
        throw refuse('needs old and new folders for "projectAliases", such as { "/old/shop": "/home/dev/shop" }.');
      }
    } else throw refuse(`has an unknown key "${key}". The keys are ${KEYS.join(', ')}.`);
  }
  const unknown = (config as Config).sources?.find((source) => !SOURCE_NAMES.includes(source));
  if (unknown !== undefined) {
    throw refuse(`has "${unknown}" under "sources". The sources are ${SOURCE_NAMES.join(', ')}.`);
  }
  return config;
}
