import {
  Check,
  ChevronRight,
  FileDiff,
  FileText,
  FoldVertical,
  Lightbulb,
  type LucideIcon,
  Paperclip,
  Pencil,
  SquareTerminal,
  Wrench,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { commandEnding, type Ending, entryLabel, shortEnding } from '../../display/entry-label.js';
import { hasTraits } from '../../pipeline/kinds.js';
import { isMadeEdit } from '../../pipeline/outcome.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';
import { LineCounts } from '../look/parts.js';
import { CodeBlock, Output } from './code.js';
import { Diff } from './diff.js';
import { Markdown } from './markdown.js';

export interface Folding {
  /** Without it, only short diffs and failed commands are open. */
  readonly open?: boolean | undefined;
  /** With it, the content is drawn only while it is open. */
  readonly onToggle?: ((open: boolean) => void) | undefined;
}

const ICONS: Readonly<Record<string, LucideIcon>> = {
  attachment: Paperclip,
  command: SquareTerminal,
  compaction: FoldVertical,
  edit: Pencil,
  file_view: FileText,
  proposal: FileDiff,
  thought: Lightbulb,
};
const SHORT_DIFF_LINES = 30;
const LINE_CHARACTERS = 240;
/** A text of this length fits the step's line in the narrowest window. */
const FITTING_CHARACTERS = 48;

export function FoldedEntry({
  entry,
  open = opensItself(entry),
  onToggle,
}: { entry: TranscriptEntry } & Folding): JSX.Element {
  if (!entry.output && !entry.diff && !hasMoreText(entry)) {
    return (
      <div class="step-line">
        <StepLine entry={entry} />
      </div>
    );
  }
  return (
    <details open={open} onToggle={({ newState }) => (newState === 'open') !== open && onToggle?.(!open)}>
      <summary class="step-line">
        <ChevronRight class="chevron" />
        <StepLine entry={entry} />
      </summary>
      {(open || !onToggle) && <StepContent entry={entry} />}
    </details>
  );
}

function opensItself({ diff, outcome }: TranscriptEntry): boolean {
  if (diff !== null) return diff.split('\n', SHORT_DIFF_LINES + 1).length <= SHORT_DIFF_LINES;
  return outcome === 'failed';
}

function hasMoreText({ text, path }: TranscriptEntry): boolean {
  return Boolean(text && (path !== null || text.length > FITTING_CHARACTERS || text.includes('\n')));
}

function StepLine({ entry }: { entry: TranscriptEntry }): JSX.Element {
  const { kind, text, path } = entry;
  const { name, subject, notes } = entryLabel({ ...entry, subagent: null, lines_added: null, lines_removed: null });
  const Icon = ICONS[kind] ?? Wrench;
  const [label, file] = kind === 'tool' && path === null ? [subject ?? name, null] : [name, subject];
  const gist = safeLine(file ?? (text ?? '').slice(0, LINE_CHARACTERS));
  return (
    <>
      <Icon />
      <span class="step-name clip">{safeLine(label)}</span>
      {hasTraits(kind, 'prose') ? (
        <span class="gist clip">{gist.replaceAll('**', '')}</span>
      ) : (
        <code class={path === null ? 'clip' : 'clip path'}>
          <bdi>{gist}</bdi>
        </code>
      )}
      <span class="step-notes clip">{safeLine(notes.join(' · '))}</span>
      {(kind !== 'edit' || isMadeEdit(entry)) && <LineCounts of={entry} />}
      {kind === 'command' && <OutcomeBadge of={entry} />}
    </>
  );
}

export function OutcomeBadge({ of }: { of: Ending }): JSX.Element {
  const { outcome } = of;
  if (outcome === 'passed') return <Check class="added" role="img" aria-label="passed" />;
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

function StepContent({ entry }: { entry: TranscriptEntry }): JSX.Element {
  const { output, diff, path } = entry;
  return (
    <div class="step-content">
      {hasMoreText(entry) && <StepText entry={entry} />}
      {diff && <Diff diff={diff} path={path} />}
      {output && <Output text={output} />}
    </div>
  );
}

function StepText({ entry: { kind, text } }: { entry: TranscriptEntry }): JSX.Element {
  if (kind === 'command') return <CodeBlock text={text ?? ''} language="bash" />;
  return kind === 'tool' || kind === 'attachment' ? <Output text={text ?? ''} /> : <Markdown text={text ?? ''} />;
}
