// What is made to be passed on shows `~` for the home folder. Values are changed before they are laid out, since
// escaping, colouring and shortening would each split a path.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { homeOf, slashed } from '../pipeline/paths/logged-paths.js';

/** Copies plain data, with `~` for the home folder in each of its strings. */
export type HideHome = <Value>(value: Value) => Value;

/** Plain, escaped for JSON up to three times, or encoded in a URL. */
const SLASH = String.raw`(?:\\{0,7}/|\\{1,8}|%2[Ff]|%5[Cc]|\\u002[Ff])`;
const NEW_WORD = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-Fa-f]{2}))`;
/** `C:`, also in a URL or a verbatim path, and as Git Bash, WSL and Cygwin write it. */
const DRIVE = String.raw`(?:(?:${SLASH}{2}\?${SLASH}|/)?${NEW_WORD}[A-Za-z](?::|%3[Aa])|${NEW_WORD}(?:/mnt|/cygdrive)?/[A-Za-z])`;
const LETTER = String.raw`[A-Za-z\d\u00c0-\u052f]`;
/** Neither `/home/anna` nor `/home/ann.old` is in `/home/ann`. */
const END = `(?![._-]?${LETTER})`;
/** Anybody's name. One with spaces is told from the words after it by its capitals and the path that goes on. */
const ANY_NAME = String.raw`(?!(?:Shared|Public|Default|linuxbrew)\b)${LETTER}(?:[._@'-]?${LETTER}|~\d){0,64}(?:(?:(?: |%20)[A-Z][\w.]{0,32}){1,3}(?=${SLASH}))?`;

/** A flag, an escape or a colour, which a path can follow with no space. */
const LEAD_IN = /(?:(?:^|\s)-[A-Za-z]|\\[nrt]|%[\dA-Fa-f]{2}|\[[\d;]*m)$/;
/** Homes that an administrator has put one level down, and those of WSL as Windows sees them. */
const DEEPER_HOME = /^(?:\/\/wsl[^/]*)?\/[^/]+\/(?:homes?|users)\/[^/]+/i;

type Hide = (text: string) => string;

/**
 * Hides this account's home, and the one that holds `projectDir`, which may be another machine's. If that lies in no
 * home, or is null, there is no telling whose the paths are, and every home in a usual place is hidden.
 */
export function homeHider(projectDir: string | null, ownHome = homedir()): HideHome {
  const project = slashed(projectDir ?? '');
  const real = ownHome && existsSync(ownHome) ? realpathSync(ownHome) : '';
  const own = [ownHome, real].map((home) => slashed(home).replace(/\/$/, '')).filter(Boolean);
  const recorded =
    own.find((home) => `${project}/`.startsWith(`${home}/`)) ?? homeOf(project) ?? DEEPER_HOME.exec(project)?.[0];
  const homes = [...own, ...(recorded ? [recorded] : [])].flatMap(aliasesOf).sort((a, b) => b.length - a.length);
  const steps = [
    ...[...new Set(homes)].map(hiderOf),
    ...(recorded ? [] : [whereNamed(/users|home/i, anyHomeHiders())]),
  ];
  const hide = (value: unknown): unknown => {
    if (typeof value === 'string') return steps.reduce((text, step) => step(text), value);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(hide);
    const copy: Record<string, unknown> = { ...value };
    for (const key in copy) copy[key] = hide(copy[key]);
    return copy;
  };
  return hide as HideHome;
}

/** Without the drive, which has many spellings, and also without what leads to `/home`, which is often a link. */
function aliasesOf(home: string): string[] {
  const path = home.replace(/^(?:[a-z]:|\/mnt\/[a-z](?=\/users\/))/i, '');
  const short = /\/home\/[^/]+$/.exec(path)?.[0] ?? path;
  return [path, short].flatMap((alias) => [alias.normalize('NFC'), alias.normalize('NFD')]);
}

function hiderOf(home: string): Hide {
  const names = home.split('/').filter(Boolean);
  const last = names.at(-1);
  if (last === undefined) return (text) => text;
  return whereNamed(new RegExp(`${spellingsOf(last)}|${dashes(last)}`, 'i'), hidersOf(names));
}

/** All that the steps hide holds `name`. Few texts do, and it is far quicker to look for than their patterns. */
function whereNamed(name: RegExp, steps: readonly Hide[]): Hide {
  return (text) => (name.test(text) ? steps.reduce((hidden, step) => step(hidden), text) : text);
}

/** Claude Code names a project's folder by its path, with a dash for all but letters and digits. */
function dashes(path: string): string {
  return path.replace(/[^A-Za-z\d]/g, '-');
}

function hidersOf(names: readonly string[]): Hide[] {
  const isUsers = /^users$/i.test(names[0] ?? '');
  const flags = isUsers || process.platform === 'win32' ? 'gi' : 'g';
  const drive = flags === 'gi' ? `${DRIVE}?` : '';
  const rootless = names.map(spellingsOf).join(SLASH) + END;
  const path = new RegExp(drive + SLASH + rootless, flags);
  const dashed = `${dashes(names.join('-'))}(?![A-Za-z\\d])`;
  const dashedDrive = drive && '(?:[A-Za-z]-|-mnt-[a-z])?';
  // A single name, such as `/root`, also turns up by chance.
  if (names.length === 1) return [atPathStart(path), everywhere(new RegExp(`(?<=[/\\\\])-${dashed}`, flags))];
  return [
    inAnyPath(path),
    everywhere(new RegExp(`${NEW_WORD}${dashedDrive}-${dashed}`, flags)),
    // `tar` drops the first slash, and some agents the first dash.
    everywhere(new RegExp(`(?<![\\w./\\\\-])${rootless}|(?<![\\w-])${dashed}`, 'g')),
  ];
}

/** A folder's name as it is, escaped for a shell, Markdown, JSON or a URL, and as Windows shortens it. */
function spellingsOf(name: string): string {
  const whole = name.replace(/[^A-Za-z\d]/gu, (character) => {
    const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
    const bytes = [...Buffer.from(character)].map((byte) => `%${byte.toString(16).padStart(2, '0')}`);
    const anyCase = (hex: string): string => hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
    const plain = units.map((unit) => `\\u${unit}`).join('');
    const inJson = units.map((unit) => `\\\\{1,4}u${anyCase(unit)}`).join('');
    return `(?:\\\\?${plain}|${inJson}|${anyCase(bytes.join(''))})`;
  });
  const short = name.replace(/\W/g, '').slice(0, 6).toUpperCase();
  return short ? `(?:${short}~\\d|${whole})` : whole;
}

function everywhere(pattern: RegExp): Hide {
  return (text) => text.replace(pattern, '~');
}

/**
 * The middle of a path gives the home away too, as in a diff's `a/home/ann/x`. There it keeps its slash.
 * `example.com/users/ann` is no folder.
 */
function inAnyPath(pattern: RegExp): Hide {
  return (text) =>
    text.replace(pattern, (found, at: number) => {
      if (!follows(/[\w.]$/, text, at)) return '~';
      return /^\\*\/users/.test(found) ? found : '/~';
    });
}

/** Leaves `src/home/page.ts`, `@/home/page` and `</root>` as they are. */
function atPathStart(pattern: RegExp): Hide {
  return (text) => text.replace(pattern, (found, at: number) => (follows(/[\w.~)\]}*@<]$/, text, at) ? found : '~'));
}

function follows(ending: RegExp, text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 24), at);
  return ending.test(before) && !LEAD_IN.test(before);
}

function anyHomeHiders(): Hide[] {
  return [
    atPathStart(new RegExp(`(?:${DRIVE}${SLASH}[Uu]sers|${SLASH}Users|(?:/var)?${SLASH}home)${SLASH}${ANY_NAME}`, 'g')),
    everywhere(/(?<=[/\\])(?:(?:[A-Za-z]-)?-Users|-home)-[A-Za-z\d]+/g),
  ];
}
