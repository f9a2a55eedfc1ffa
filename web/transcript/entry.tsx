import type { ComponentChildren, JSX } from 'preact';
import { entryLabel, shownText } from '../../display/entry-label.js';
import { type EntryKind, hasTraits, kindsWith } from '../../pipeline/kinds.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';
import { Output } from './code.js';
import { Markdown, TypedText } from './markdown.js';
import { FoldedEntry, type Folding } from './step.js';

/** These are always shown whole. Any other kind is a step: one line that unfolds. */
export const MESSAGE_KINDS: readonly EntryKind[] = [...kindsWith('message'), 'plan', 'failure'];

interface EntryProps extends Folding {
  readonly entry: TranscriptEntry;
  /** The entry before it is of the same sub-agent, whose name need not be repeated. */
  readonly continues?: boolean | undefined;
  /** Its buttons. */
  readonly children?: ComponentChildren;
}

export function Entry({ entry, continues = false, children, ...folding }: EntryProps): JSX.Element {
  const { kind, subagent } = entry;
  return (
    <div class={`entry entry-${kind}${subagent === null ? '' : ' delegated'}`} id={`entry-${entry.seq}`}>
      {subagent !== null && !continues && <p class="subagent clip">Sub-agent {safeLine(subagent)}</p>}
      {MESSAGE_KINDS.includes(kind) ? <Message entry={entry} /> : <FoldedEntry entry={entry} {...folding} />}
      {children}
    </div>
  );
}

function Message({ entry }: { entry: TranscriptEntry }): JSX.Element {
  const { kind, output } = entry;
  const text = shownText(entry);
  const { name, subject, notes } = entryLabel({ ...entry, subagent: null });
  const details = subject === null ? notes : [subject, ...notes];
  const Text = hasTraits(kind, 'prose') ? Markdown : TypedText;
  return (
    <div class="message">
      {(kind !== 'answer' || details.length > 0) && (
        <p class="facts">
          <strong>{name}</strong>
          {details.map((detail) => (
            <span key={detail}>{safeLine(detail)}</span>
          ))}
        </p>
      )}
      {text && <Text text={text} />}
      {output && <Output text={output} />}
    </div>
  );
}
