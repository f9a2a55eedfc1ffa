import { createHash } from 'node:crypto';
import { callPatterns } from './calls.js';
import { compileCustomPatterns, findCustom } from './custom-patterns.js';
import { holdsDiff, searchSides } from './diff-sides.js';
import { holdsOptionalEscape, withJsonStrings } from './json-strings.js';
import { keyExcerptPatterns } from './key-excerpts.js';
import { insertMarkers } from './markers.js';
import { assignmentRule } from './rules/assignments.js';
import { blockRules } from './rules/blocks.js';
import { commandRules } from './rules/commands.js';
import { formRules } from './rules/forms.js';
import { headerRules } from './rules/headers.js';
import { privateKeyRules } from './rules/private-keys.js';
import { proseRules } from './rules/prose.js';
import { providerRules } from './rules/providers.js';
import type { Finding } from './rules/rule.js';
import { secretStoreRules } from './rules/secret-stores.js';
import { urlRules } from './rules/urls.js';
import { valuePatterns } from './rules/values.js';
import { createScanner, type RankedFinding, type Scan, type Scanned, type Search } from './scanner.js';

export interface Redactor {
  /** Changes whenever the rules do, ours or the extra ones, so that an archive knows to redact its rows again. */
  readonly rulesId: string;
  /** Replaces each secret with `[redacted:<kind>]`. Redacting the result again changes nothing. */
  redact(text: string): string;
  /** The same, for a text in which the caller has found secrets by what it knows of the text's place. */
  redactWith(text: string, known: readonly Finding[]): string;
  /** Redacts the hunks of a diff as it would the file on each side. Every line stays, with its mark. */
  redactDiff(diff: string): string;
}

/** Raise this with any change of behaviour that is not a change to a pattern or a trigger. */
const LOGIC_VERSION = 3;

/** Real text settles in one pass. The limit keeps time linear when each marker exposes one more match. */
const MAX_PASSES = 16;

/** Levels of JSON inside JSON. At the last, one quote has 65,535 backslashes in front of it. */
const MAX_DEPTH = 16;

/** The most specific come first: they name the kind where findings overlap. */
const RULES = [
  ...privateKeyRules,
  ...providerRules,
  ...urlRules,
  ...headerRules,
  ...commandRules,
  assignmentRule,
  ...blockRules,
  ...secretStoreRules,
  ...formRules,
  ...proseRules,
];

let scanner: Scan | undefined;

/** The scanner's tables are built when the first text comes, since many commands redact nothing. */
function scan(text: string): Scanned | undefined {
  scanner ??= createScanner(RULES);
  return scanner(text);
}

function rulesIdOf(extraPatterns: readonly string[]): string {
  const rules = RULES.map(({ triggers, definition }) => [triggers, definition.map(String)]);
  const shared = [...valuePatterns, ...callPatterns, ...keyExcerptPatterns].map(String);
  const everything = JSON.stringify([LOGIC_VERSION, rules, shared, extraPatterns]);
  return createHash('sha256').update(everything).digest('hex').slice(0, 16);
}

/** Throws if one of the extra patterns, which are regular expression sources, is invalid. */
export function createRedactor(extraPatterns: readonly string[] = []): Redactor {
  const custom = compileCustomPatterns(extraPatterns);

  /** Extra patterns have no triggers, and an escape such as `\/` can stand in the middle of one of ours. */
  const mayHideMore = (text: string): boolean => custom.length > 0 || holdsOptionalEscape(text);

  /** Searches the text as it stands, then the JSON strings in it, then the sides of a diff in it. */
  function search(text: string, depth = 0, isInDiff = false): RankedFinding[] {
    const scanned = scan(text);
    if (!scanned && !mayHideMore(text)) return [];
    let findings = scanned?.findings ?? [];
    if (depth < MAX_DEPTH && text.includes('"')) {
      const triggers = custom.length > 0 ? null : (scanned?.triggers ?? []);
      findings = withJsonStrings(text, findings, triggers, (string) => search(string, depth + 1, isInDiff));
    }
    if (!isInDiff && holdsDiff(text)) findings = findings.concat(searchDiff(text, depth));
    return custom.length > 0 ? findings.concat(findCustom(text, custom)) : findings;
  }

  function searchDiff(diff: string, depth = 0): RankedFinding[] {
    return searchSides(diff, (side) => search(side, depth, true));
  }

  return {
    rulesId: rulesIdOf(extraPatterns),
    redact: (text) => replaceAll(text, search),
    redactWith(text, known) {
      const ranked = known.map((found) => ({ ...found, rank: RULES.length, trigger: found.start }));
      return replaceAll(insertMarkers(text, search(text).concat(ranked)), search);
    },
    redactDiff: (diff) => (scan(diff) || mayHideMore(diff) ? replaceAll(diff, searchDiff) : diff),
  };
}

/** A marker changes what its neighbours look like, so only a text that a pass leaves alone is final. */
function replaceAll(text: string, search: Search): string {
  let current = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const findings = search(current);
    const next = findings.length > 0 ? insertMarkers(current, findings) : current;
    if (next === current) break;
    current = next;
  }
  return current;
}
