import type { JSX } from 'preact';
import { wasCapped } from '../../pipeline/text/capped-field.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';

type Stored = Pick<TranscriptEntry, 'truncated' | 'text' | 'output' | 'diff'>;

/** Says that the archive has only a part of an entry, so that nobody looks for the rest. */
export function CutNote({ of: { truncated, text, output, diff } }: { of: Stored }): JSX.Element | null {
  if (!truncated) return null;
  return (
    <p class="cut-note">
      {[text, output, diff].some(wasCapped)
        ? 'This was cut to 1 MiB: its start and its end are here, and the rest was not kept.'
        : 'Part of this was cut before it was stored, and the rest was not kept.'}
    </p>
  );
}
