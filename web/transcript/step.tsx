import type { JSX } from 'preact';
import { commandEnding, type Ending, shortEnding } from '../../display/entry-label.js';
import { hasTraits } from '../../pipeline/kinds.js';
import { isMadeEdit } from '../../pipeline/outcome.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';
import { LineCounts } from '../look/parts.js';
import { EntryBody } from './body.js';
import { Output } from './code.js';
import { CutNote } from './cut-note.js';
import { Diff } from './diff.js';
import { type EntryParts, partsOf } from './entry-parts.js';
import { Icon, iconOfKind } from './icons.js';

export interface Folding {
  /** Without it, only short diffs and failed commands are open. */
  readonly open?: boolean | undefined;
  /** With it, the content is drawn only while it is open. */
  readonly onToggle?: ((open: boolean) => void) | undefined;
}

const SHORT_DIFF_LINES = 30;
const LINE_CHARACTERS = 240;

export function FoldedEntry({
  entry,
  open = opensItself(entry),
  onToggle,
}: { entry: TranscriptEntry } & Folding): JSX.Element {
  const parts = partsOf(entry);
  const { output, diff, path, status, by_person, truncated } = entry;
  const line = ['step-line', status === 'refused' && 'refused', by_person && 'by-person'].filter(Boolean).join(' ');
  if (!output && !diff && !parts.body && !truncated) {
    return (
      <div class={line}>
        <StepLine entry={entry} parts={parts} />
      </div>
    );
  }
  return (
    <details open={open} onToggle={({ newState }) => (newState === 'open') !== open && onToggle?.(!open)}>
      <summary class={line}>
        <Icon name="folded" class="chevron" />
        <StepLine entry={entry} parts={parts} />
      </summary>
      {(open || !onToggle) && (
        <div class="step-content">
          {parts.body && <EntryBody of={parts.body} />}
          {diff && <Diff diff={diff} path={path} placed={entry.diff_is_placed} />}
          {output && <Output text={output} />}
          <CutNote of={entry} />
        </div>
      )}
    </details>
  );
}

function opensItself({ diff, outcome }: TranscriptEntry): boolean {
  if (diff !== null) return diff.split('\n', SHORT_DIFF_LINES + 1).length <= SHORT_DIFF_LINES;
  return outcome === 'failed';
}

function StepLine({ entry, parts }: { entry: TranscriptEntry; parts: EntryParts }): JSX.Element {
  const { kind, path, status } = entry;
  const { name, isNamedByLog, subject, summary, notes, body } = parts;
  const icon = status === 'refused' ? 'refused' : entry.by_person ? 'person' : iconOfKind(kind);
  const isProse = hasTraits(kind, 'prose');
  // The start of the text stands in for it while the step is folded.
  const start = safeLine(body?.text.slice(0, LINE_CHARACTERS) ?? '');
  const gist = subject ?? (isProse ? start.replaceAll('**', '') : start);
  const role = subject === null ? 'preview' : path === null ? 'subject' : 'subject path';
  // Logs do not say how the person's own commands ended.
  const isUntold = entry.by_person && status === null && entry.outcome === 'unknown';
  const Gist = isProse ? 'span' : 'code';
  return (
    <>
      <Icon name={icon} />
      <span class="step-name clip" data-words={isNamedByLog || undefined}>
        {name}
      </span>
      <Gist class={`clip ${role}${isProse ? ' gist' : ''}`} title={path === null ? undefined : gist}>
        <bdi data-words={subject !== null || undefined}>{gist}</bdi>
      </Gist>
      <span class="step-notes clip">
        {summary && <span data-words>{summary}</span>}
        {notes.map((note, n) => (n > 0 || summary ? ` · ${note}` : note))}
      </span>
      {entry.truncated && <span class="badge warn">cut</span>}
      {(kind !== 'edit' || isMadeEdit(entry)) && <LineCounts of={entry} />}
      {kind === 'command' && !isUntold ? <OutcomeBadge of={entry} /> : <StatusBadge status={status} />}
    </>
  );
}

/** How an entry that is no command ended, unless it ended as it should. */
export function StatusBadge({ status }: Pick<TranscriptEntry, 'status'>): JSX.Element | null {
  if (status === null || status === 'completed') return null;
  return <span class={status === 'failed' ? 'badge bad' : 'badge'}>{safeLine(status).slice(0, 20)}</span>;
}

export function OutcomeBadge({ of }: { of: Ending }): JSX.Element {
  const { outcome } = of;
  if (outcome === 'passed') return <Icon name="passed" class="added" label="passed" />;
  const ending = safeLine(shortEnding(of)).slice(0, 20);
  return (
    <span
      class={outcome === 'failed' ? 'badge bad' : 'badge'}
      title={ending === 'failed' ? safeLine(commandEnding(of)).slice(2) : undefined}
    >
      {ending}
    </span>
  );
}
