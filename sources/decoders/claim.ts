import type { Claim, Facts } from '../../pipeline/model.js';

/** Builds facts from values that may be missing, all with one rank. */
export function claims(
  rank: readonly number[],
  values: { readonly [Name in keyof Facts]?: NonNullable<Facts[Name]>['value'] | null | undefined },
): Facts {
  const facts: Record<string, Claim<unknown>> = {};
  for (const name in values) {
    const value = values[name as keyof Facts];
    if (value === null || value === undefined) continue;
    facts[name] = { value: typeof value === 'string' ? value.toWellFormed() : value, rank };
  }
  return facts;
}
