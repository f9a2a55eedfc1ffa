import type { JSX } from 'preact';
import { changeName } from '../../../display/entry-label.js';
import { errorName, FIX_OUTCOMES } from '../../../display/findings.js';
import { fixStory } from '../../../display/fix-story.js';
import { counted } from '../../../display/format.js';
import { titleOf } from '../../../display/session-label.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { Fix, FixOutcome, FixStep } from '../../../query/commands/results.js';
import { EXCERPTS } from '../../../query/excerpts.js';
import { LineCounts } from '../../look/parts.js';
import { CodeBlock } from '../../transcript/code.js';
import { Diff } from '../../transcript/diff.js';
import { Markdown } from '../../transcript/markdown.js';
import { OutcomeBadge } from '../../transcript/step.js';
import { EntryLink, Excerpt, entryLink } from '../files/excerpt.js';
import { KeptUnfolded } from '../files/kept-unfolded.js';
import { Origin, Time } from '../parts/labels.js';
import { link, sessionPath } from '../state/address.js';

const TONES: Readonly<Record<FixOutcome, string>> = { passed: 'good', changed: 'warn', untested: '' };

/** The way from an error to its fix, in one session. */
export function FixCard({ fix }: { fix: Fix }): JSX.Element {
  const { session_id } = fix;
  const start = link(sessionPath(fix.session_id), { at: fix.entry_id, mark: fix.error.trim() });
  const { lead, others, rerun, answer } = fixStory(fix);
  const leftOut = others.length + fix.steps_omitted;
  const nameOf = ({ seq, kind, change }: FixStep): string => {
    if (seq === fix.rerun?.seq) return 'Ran instead';
    return kind === 'edit' ? changeName(change) : 'Ran';
  };
  return (
    <article class="card story fix" data-place={fix.entry_id}>
      <header>
        <h2 class="two-lines">
          <a href={start}>{titleOf(fix)}</a>
        </h2>
        {fix.partial && fix.kind === 'command' && <span class="badge">{errorName(fix)}</span>}
        <span class={`badge ${TONES[fix.outcome]}`}>
          {fix.outcome === 'passed' ? 'Fixed' : FIX_OUTCOMES[fix.outcome]}
        </span>
      </header>
      <p class="facts">
        <Origin of={fix} />
        <Time at={fix.occurred_at} full />
        <EntryLink of={fix} />
      </p>
      <ol class="timeline">
        <li class="bad">
          <p class="fix-step">
            <a href={start}>{fix.kind === 'command' ? 'Failed' : errorName(fix)}</a>
            {fix.kind === 'command' && fix.command_outcome !== 'passed' && (
              <OutcomeBadge of={{ ...fix, outcome: fix.command_outcome }} />
            )}
          </p>
          {fix.kind === 'command' && fix.command !== null && <CodeBlock text={fix.command} language="bash" />}
          <pre class="fix-error">{safeLine(fix.error)}</pre>
        </li>
        {lead.map((step) => (
          <li key={step.seq} class={step.seq === fix.rerun?.seq ? 'good' : undefined}>
            <FixStepView step={step} name={nameOf(step)} session_id={session_id} />
          </li>
        ))}
        {leftOut > 0 && (
          <li class="soft">
            <a href={start}>{counted(leftOut, 'other step')}</a>, left out here
          </li>
        )}
        {rerun && (
          <li class={fix.outcome === 'passed' ? 'good' : 'bad'}>
            <FixStepView step={rerun} name="Ran again" session_id={session_id} />
          </li>
        )}
      </ol>
      {answer !== null && (
        <Excerpt text={answer} most={EXCERPTS.fixAnswer} near={fix} side="after" name="answer">
          {(text) => <Markdown text={text} />}
        </Excerpt>
      )}
    </article>
  );
}

function FixStepView({ step, name, session_id }: { step: FixStep; name: string; session_id: string }): JSX.Element {
  const { seq, kind, command, path, diff } = step;
  const place = { session_id, seq };
  return (
    <>
      <p class="fix-step">
        <a href={entryLink(place)}>{name}</a>
        {path !== null && <code>{safeLine(path)}</code>}
        {kind === 'command' ? <OutcomeBadge of={step} /> : <LineCounts of={step} />}
      </p>
      {kind === 'command' && command !== null && <CodeBlock text={command} language="bash" />}
      {diff && (
        <Excerpt text={diff} most={EXCERPTS.fixDiff} near={place} name="diff">
          {(text) => (
            <KeptUnfolded entry={`${session_id} ${seq}`}>
              <Diff diff={text} path={path} placed={step.diff_is_placed} />
            </KeptUnfolded>
          )}
        </Excerpt>
      )}
    </>
  );
}
