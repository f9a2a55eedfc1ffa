import { Bug, Link } from 'lucide-preact';
import type { JSX } from 'preact';
import type { TranscriptEntry } from '../../../query/sessions/results.js';
import { errorLink } from '../errors/error-link.js';
import { CopyButton } from '../parts/buttons.js';
import { link, sessionPath } from '../state/address.js';

interface EntryActionsProps {
  readonly sessionId: string;
  readonly entry: TranscriptEntry;
  readonly failed: boolean;
}

export function EntryActions({
  sessionId,
  entry: { entry_id, kind, text, output },
  failed,
}: EntryActionsProps): JSX.Element {
  return (
    <div class="entry-actions">
      {failed && output && (
        <a class="icon-button" href={errorLink(output)} title="Look for a fix" aria-label="Look for a fix">
          <Bug />
        </a>
      )}
      {text && <CopyButton text={text} label={kind === 'command' ? 'Copy the command' : 'Copy the text'} />}
      <CopyButton
        icon={Link}
        text={location.origin + link(sessionPath(sessionId), { at: entry_id })}
        label="Copy a link to this entry"
      />
    </div>
  );
}
