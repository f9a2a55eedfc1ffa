import { readFileSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { messageOf, UserError } from '../pipeline/errors.js';

const TEXT_KEYS = ['db', 'name'] as const;
const LIST_KEYS = ['junieRoots', 'jetbrainsRoots', 'exclude', 'noRecall', 'redact'] as const;

export type Config = { readonly [Key in (typeof TEXT_KEYS)[number]]?: string } & {
  readonly [Key in (typeof LIST_KEYS)[number]]?: readonly string[];
};

/** It becomes a folder's name in exports. */
const ARCHIVE_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

export function readConfig(path: string): Config {
  const refuse = (cause: string): UserError => new UserError(`The config file ${path} ${cause}`);
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw refuse(`cannot be read: ${messageOf(error)}`);
  }

  const errors: ParseError[] = [];
  const config: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw refuse(`does not parse: ${printParseErrorCode(first.error)} on line ${line}.`);
  }
  if (config === undefined) return {};
  if (typeof config !== 'object' || config === null || Array.isArray(config)) throw refuse('must hold one object.');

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
    } else throw refuse(`has an unknown key "${key}". The keys are ${[...TEXT_KEYS, ...LIST_KEYS].join(', ')}.`);
  }
  return config;
}
