import type { ComponentChildren, JSX } from 'preact';
import type { Excerpt as Where, WholeText } from '../../../query/viewer/whole-text.js';
import { Sentence } from '../parts/notice.js';
import { link, sessionPath } from '../state/address.js';
import { useApi } from '../state/load.js';
import { usePlace } from '../state/place.js';

/** An entry of a session. */
interface Place {
  readonly session_id: string;
  readonly seq: number;
}

interface ExcerptProps {
  readonly text: string;
  /** The length at which such a text is cut. */
  readonly most: number;
  /** The entry that has it, or that it comes before or after. */
  readonly near: Place;
  readonly side?: Where['side'];
  /** `prompt`, `diff` or `answer`. */
  readonly name: string;
  readonly children: (text: string) => ComponentChildren;
}

/** Enough to tell a text from its neighbours. */
const START_CHARACTERS = 300;

/** A text that a result may have cut. If so, it says so, and unfolds to the whole. */
export function Excerpt({ text, most, near, side = 'before', name, children }: ExcerptProps): JSX.Element {
  const { session_id, seq } = near;
  const characters = [...text];
  const [open, setOpen] = usePlace(`whole ${name} ${session_id} ${seq}`, null, false);
  const isCut = characters.length >= most;
  const start = characters.slice(0, START_CHARACTERS).join('');
  const whole = useApi<WholeText>(isCut && open ? `${sessionPath(session_id)}/whole` : null, { start, seq, side });
  if (!isCut) return <>{children(text)}</>;
  return (
    <>
      {children(whole.data?.text ?? `${text}…`)}
      <p class="unfold">
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? `Show only the start of the ${name}` : `Show the whole ${name}`}
        </button>
        {whole.data && <EntryLink of={{ session_id, seq: whole.data.seq }} />}
      </p>
      {whole.error && <Sentence text={whole.error.message} />}
    </>
  );
}

/** An entry's id still leads to it when a later run has put entries before it. */
export function entryLink({ session_id, seq, entry_id }: Place & { readonly entry_id?: string }): string {
  return link(sessionPath(session_id), { at: entry_id ?? seq });
}

/** `#150`. */
export function EntryLink({ of }: { of: Place & { readonly entry_id?: string } }): JSX.Element {
  return (
    <a class="entry-link" href={entryLink(of)} title="Open the transcript at this entry">
      #{of.seq}
    </a>
  );
}
