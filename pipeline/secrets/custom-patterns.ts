import { UserError } from '../errors.js';
import { maskMarkers } from './markers.js';
import type { RankedFinding } from './scanner.js';

/** Compiles the patterns of the config file. An error never quotes one, because it may be a literal secret. */
export function compileCustomPatterns(sources: readonly string[]): RegExp[] {
  return sources.map((source, index) => {
    try {
      return new RegExp(source, 'gm');
    } catch (error) {
      // V8 says "Invalid regular expression: /source/flags: Cause". For that reason the error is not attached as `cause`.
      const cause = error instanceof Error ? /\/gm: ([^/]+)$/.exec(error.message)?.[1] : undefined;
      throw new UserError(
        `Redaction pattern ${index + 1} is not a valid regular expression: ${cause ?? 'Syntax error'}`,
      );
    }
  });
}

export function findCustom(text: string, patterns: readonly RegExp[]): RankedFinding[] {
  const masked = maskMarkers(text);
  const findings: RankedFinding[] = [];
  for (const pattern of patterns) {
    for (const { index, 0: match } of masked.matchAll(pattern)) {
      if (match)
        findings.push({ kind: 'custom', start: index, end: index + match.length, rank: Infinity, trigger: index });
    }
  }
  return findings;
}
