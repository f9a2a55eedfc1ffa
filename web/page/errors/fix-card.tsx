import type { JSX } from 'preact';
import { changeName } from '../../../display/entry-label.js';
import { errorName, FIX_OUTCOMES } from '../../../display/findings.js';
import { fixStory } from '../../../display/fix-story.js';
import { counted } from '../../../display/format.js';
import { titleOf } from '../../../display/session-label.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { Fix, FixOutcome, FixStep } from '../../../query/commands/results.js';
import { LineCounts } from '../../look/parts.js';
import { CodeBlock } from '../../transcript/code.js';
import { Diff } from '../../transcript/diff.js';
import { Markdown } from '../../transcript/markdown.js';
import { OutcomeBadge } from '../../transcript/step.js';
import { Origin, Time } from '../parts/labels.js';
import { link, sessionPath } from '../state/address.js';

const TONES: Readonly<Record<FixOutcome, string>> = { passed: 'good', changed: 'warn', untested: '' };

/** The way from an error to its fix, in one session. */
export function FixCard({ fix }: { fix: Fix }): JSX.Element {
  const linkTo = (seq: number): string => link(sessionPath(fix.session_id), { at: seq });
  const start = link(sessionPath(fix.session_id), { at: fix.entry_id, mark: fix.error.trim() });
  const { lead, others, rerun, answer } = fixStory(fix);
  const leftOut = others.length + fix.steps_omitted;
  const nameOf = ({ seq, kind, change }: FixStep): string => {
    if (seq === fix.rerun?.seq) return 'Ran instead';
    return kind === 'edit' ? changeName(change) : 'Ran';
  };
  return (
    <article class="card fix">
      <header>
        <h2 class="clip">
          <a href={start}>{titleOf(fix)}</a>
        </h2>
        {fix.partial && fix.kind === 'command' && <span class="badge">{errorName(fix)}</span>}
        <span class={`badge ${TONES[fix.outcome]}`}>
          {fix.outcome === 'passed' ? 'Fixed' : FIX_OUTCOMES[fix.outcome]}
        </span>
      </header>
      <p class="facts clip">
        <Origin of={fix} />
        <Time at={fix.occurred_at} full />
      </p>
      <ol class="timeline">
        <li class="bad">
          <p class="fix-step">
            <a href={start}>{fix.kind === 'command' ? 'Failed' : errorName(fix)}</a>
            {fix.kind === 'command' && <OutcomeBadge of={{ ...fix, outcome: fix.command_outcome }} />}
          </p>
          {fix.kind === 'command' && fix.command !== null && <CodeBlock text={fix.command} language="bash" />}
          <pre class="fix-error">{safeLine(fix.error)}</pre>
        </li>
        {lead.map((step) => (
          <li key={step.seq} class={step.seq === fix.rerun?.seq ? 'good' : undefined}>
            <FixStepView step={step} name={nameOf(step)} href={linkTo(step.seq)} />
          </li>
        ))}
        {leftOut > 0 && (
          <li class="soft">
            <a href={start}>{counted(leftOut, 'other step')}</a>, left out here
          </li>
        )}
        {rerun && (
          <li class={fix.outcome === 'passed' ? 'good' : 'bad'}>
            <FixStepView step={rerun} name="Ran again" href={linkTo(rerun.seq)} />
          </li>
        )}
      </ol>
      {answer !== null && <Markdown text={answer} />}
    </article>
  );
}

function FixStepView({ step, name, href }: { step: FixStep; name: string; href: string }): JSX.Element {
  const { kind, command, path, diff } = step;
  return (
    <>
      <p class="fix-step">
        <a href={href}>{name}</a>
        {path !== null && <code class="clip">{safeLine(path)}</code>}
        {kind === 'command' ? <OutcomeBadge of={step} /> : <LineCounts of={step} />}
      </p>
      {kind === 'command' && command !== null && <CodeBlock text={command} language="bash" />}
      {diff && <Diff diff={diff} path={path} />}
    </>
  );
}
