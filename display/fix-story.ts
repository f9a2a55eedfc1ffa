import type { Fix, FixStep } from '../query/commands/results.js';

/** What to tell of a fix, so that nothing stands between the error and its cure. */
export interface FixStory {
  /** The cure, or all the steps if it is not known. */
  readonly lead: readonly FixStep[];
  /** The steps that are not in the lead. */
  readonly others: readonly FixStep[];
  /** Null if it is in the lead. */
  readonly rerun: FixStep | null;
  /** A turn's last answer is seldom about one failed command, so it is told only for want of a cure, or to a person who asked. */
  readonly answer: string | null;
}

export function fixStory({ kind, cure, steps, rerun, answer }: Fix): FixStory {
  const lead = cure.length > 0 ? cure : steps;
  const isOther = (step: FixStep): boolean => lead.every(({ seq }) => seq !== step.seq);
  return {
    lead,
    others: steps.filter(isOther),
    rerun: rerun && isOther(rerun) ? rerun : null,
    answer: kind === 'command' && cure.length > 0 ? null : answer,
  };
}

export function leadName({ cure, outcome }: Fix): string {
  if (outcome === 'untested') return 'What followed, with no run to confirm it';
  return cure.length > 0 ? 'The likely cure' : 'What followed';
}
