import { createHash } from 'node:crypto';
import { assignmentRule } from './assignments.js';
import { commandRules } from './commands.js';
import { compileCustomPatterns, findCustom } from './custom-patterns.js';
import { headerRules } from './headers.js';
import { insertMarkers } from './markers.js';
import { privateKeyRules } from './private-keys.js';
import { providerRules } from './providers.js';
import { createScanner } from './scanner.js';
import { urlRules } from './urls.js';
import { valueSources } from './values.js';

export interface Redactor {
  /** Changes whenever the rules do, ours or the extra ones, so that an archive knows to redact its rows again. */
  readonly rulesId: string;
  /** Replaces each secret with `[redacted:<kind>]`. Redacting the result again changes nothing. */
  redact(text: string): string;
}

/** Raise this with any change of behaviour that is not a change to a pattern or a trigger. */
const LOGIC_VERSION = 1;

/** Real text settles in one pass. The limit keeps time linear when each marker exposes one more match. */
const MAX_PASSES = 16;

/** The most specific come first: they name the kind where report overlap. */
const RULES = [...privateKeyRules, ...providerRules, ...urlRules, ...headerRules, ...commandRules, assignmentRule];

let scan: ReturnType<typeof createScanner> | undefined;

function identify(extraPatterns: readonly string[]): string {
  const rules = RULES.map(({ triggers, sources }) => [triggers, sources.map(String)]);
  const everything = JSON.stringify([LOGIC_VERSION, rules, valueSources.map(String), extraPatterns]);
  return createHash('sha256').update(everything).digest('hex').slice(0, 16);
}

/** Throws if one of the extra patterns, which are regular expression sources, is invalid. */
export function createRedactor(extraPatterns: readonly string[] = []): Redactor {
  const custom = compileCustomPatterns(extraPatterns);

  function redactOnce(text: string): string {
    scan ??= createScanner(RULES);
    const report = custom.length > 0 ? scan(text).concat(findCustom(text, custom)) : scan(text);
    return report.length > 0 ? insertMarkers(text, report) : text;
  }

  return {
    rulesId: identify(extraPatterns),
    redact(text) {
      // A marker changes what its neighbours look like, so only a text that a pass leaves alone is final.
      let current = text;
      for (let pass = 0; pass < MAX_PASSES; pass++) {
        const next = redactOnce(current);
        if (next === current) break;
        current = next;
      }
      return current;
    },
  };
}
