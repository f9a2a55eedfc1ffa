import type { ComponentChildren, JSX } from 'preact';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';
import { EntryBody } from './body.js';
import { Output } from './code.js';
import { CutNote } from './cut-note.js';
import { APPROVED_PLAN, MESSAGE_KINDS, partsOf } from './entry-parts.js';
import { Scroller } from './scroller.js';
import { FoldedEntry, type Folding, StatusBadge } from './step.js';

interface EntryProps extends Folding {
  readonly entry: TranscriptEntry;
  /** The entry's own address. */
  readonly href: string;
  /** The entry before it is of the same sub-agent, whose name need not be repeated. */
  readonly continues?: boolean | undefined;
  /** It is a plan that the person agreed to. */
  readonly approved?: boolean | undefined;
  /** Its buttons. */
  readonly children?: ComponentChildren;
}

export function Entry({
  entry,
  href,
  continues = false,
  approved = false,
  children,
  ...folding
}: EntryProps): JSX.Element {
  const { kind, subagent, seq } = entry;
  return (
    <div class={`entry entry-${kind}${subagent === null ? '' : ' delegated'}`} id={`entry-${seq}`}>
      {subagent !== null && !continues && <p class="subagent">Sub-agent {safeLine(subagent)}</p>}
      <div class="entry-main">
        <a class="entry-place" href={href} title="A link to this entry">
          #{seq}
        </a>
        {MESSAGE_KINDS.includes(kind) ? (
          <Message entry={entry} approved={approved} />
        ) : (
          <FoldedEntry entry={entry} {...folding} />
        )}
        {children}
      </div>
    </div>
  );
}

function Message({ entry, approved }: { entry: TranscriptEntry; approved: boolean }): JSX.Element {
  const { kind, output, status } = entry;
  const { name: own, subject, summary, notes, body } = partsOf(entry);
  const name = approved ? APPROVED_PLAN : own;
  const isPlan = name === APPROVED_PLAN;
  const hasStatus = kind !== 'failure' && (status ?? 'completed') !== 'completed';
  const content = body && <EntryBody of={body} />;
  return (
    <div class={isPlan ? 'message approved' : 'message'}>
      {(kind !== 'answer' || subject || summary || notes.length > 0 || hasStatus) && (
        <p class="facts">
          <strong>{name}</strong>
          {subject && <span data-words>{subject}</span>}
          {summary && <span data-words>{summary}</span>}
          {notes.map((note) => (
            <span key={note}>{note}</span>
          ))}{' '}
          {hasStatus && <StatusBadge status={status} />}
        </p>
      )}
      {body && kind === 'prompt' && isPlan ? (
        <Scroller part="text" text={body.text}>
          {content}
        </Scroller>
      ) : (
        content
      )}
      {output && <Output text={output} />}
      <CutNote of={entry} />
    </div>
  );
}
