import { sessionFacts, titleOf } from '../../../display/session-label.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { TranscriptSession } from '../../../query/sessions/results.js';
import { blockLines } from '../block.js';
import { style } from '../output.js';
import { fitted } from '../results/heading.js';

/** What stands above a session's transcript or outline. */
export function textHead(session: TranscriptSession): string[] {
  const facts = sessionFacts(session).flatMap((fact) =>
    blockLines(safeLine(fact), { indent: '', colour: () => style.dim }),
  );
  return [fitted(style.bold(titleOf(session))), ...facts];
}
