/** The part of a text to replace: `start` is inclusive, `end` is not. */
export interface Finding {
  readonly kind: string;
  readonly start: number;
  readonly end: number;
}

/**
 * One way to recognise a secret. `find` is called wherever one of the triggers starts, except inside the rule's own
 * last finding. So the scan is linear provided that a rule reads a bounded stretch of text before it declines, or
 * stops reading where its next trigger would be.
 *
 * An open-ended run is written `x{20}x*`, never `x{20,}`: V8 keeps a backtracking frame for each turn of a counted
 * loop, and runs out of stack on a line of some megabytes. Even `x+` is such a loop in a process that has compiled many
 * patterns, since V8 then stops optimising them.
 */
export interface Rule {
  /** Three characters or more. ASCII is written in lower case, and matched in either. One with a quote needs a twin with a backslash in its place, for JSON. */
  readonly triggers: readonly string[];
  /** Everything that decides what the rule finds. It goes into `rulesId`. */
  readonly definition: readonly (RegExp | string)[];
  find(text: string, at: number): Finding | Finding[] | undefined;
}

/** Matches a sticky pattern at exactly this position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where the secret is in a match made with the `d` flag: the first group that took part, or else the whole match. */
export function secretRange(match: RegExpExecArray | null): [start: number, end: number] | undefined {
  return match?.indices?.find((group, n) => n > 0 && group !== undefined) ?? match?.indices?.[0];
}

/** A rule made of one pattern that starts at the trigger and looks behind for anything earlier. */
export function patternRule(
  kind: string,
  triggers: readonly string[],
  pattern: RegExp,
  accepts: (secret: string) => boolean = () => true,
): Rule {
  let sticky: RegExp | undefined;
  return {
    triggers,
    definition: [kind, pattern],
    find(text, at) {
      sticky ??= new RegExp(pattern, `${pattern.flags}dy`);
      const range = secretRange(matchAt(sticky, text, at));
      if (!range || !accepts(text.slice(...range))) return undefined;
      return { kind, start: range[0], end: range[1] };
    },
  };
}
