import type { ComponentChildren, JSX } from 'preact';
import { costText } from '../../display/cost.js';
import { percent, UNNAMED } from '../../display/figures.js';
import { shortName } from '../../display/fit.js';
import { counted, grouped, localDay } from '../../display/format.js';
import { titleOf } from '../../display/session-label.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { FailingCommand } from '../../query/stats/failures.js';
import type { EditedFile, TopSession } from '../../query/stats/report.js';
import { periodName } from '../charts/measures.js';
import { LineCounts, Meter } from '../look/parts.js';
import { splitPath } from '../look/split-path.js';

interface ListRowProps {
  readonly name: JSX.Element;
  readonly details: readonly ComponentChildren[];
  readonly amount: string;
  /** It wraps on a line of its own, since the cause often comes after a long path. */
  readonly error?: string | null;
  /** What stands under the amount. */
  readonly children: ComponentChildren;
}

function ListRow({ name, details, amount, error, children }: ListRowProps): JSX.Element {
  return (
    <li>
      <div class="name clip">{name}</div>
      <div class="amount">{amount}</div>
      <div class="details facts clip">{details.map((detail) => detail && <span>{detail}</span>)}</div>
      <div class="remark facts">{children}</div>
      {error && <code class="cause">{safeLine(error)}</code>}
    </li>
  );
}

export function commandRow({ command, other_commands, error, project, runs, failures }: FailingCommand): JSX.Element {
  return (
    <ListRow
      name={<code title={safeLine(command)}>{safeLine(command)}</code>}
      details={[
        shortName(project ?? UNNAMED.project),
        other_commands > 0 && `and ${counted(other_commands, 'other command')}`,
      ]}
      error={error}
      amount={`${grouped(failures)} of ${counted(runs, 'run')}`}
    >
      <span class="rate">
        <Meter share={failures / runs} colour="var(--bad)" />
        {percent(failures / runs)}
      </span>
    </ListRow>
  );
}

/** The file's name leads, since the end of a long path is what a narrow row would cut. */
export function fileRow(file: EditedFile): JSX.Element {
  const { name, folder } = splitPath(file.path);
  return (
    <ListRow
      name={<code title={safeLine(file.path)}>{name}</code>}
      details={[shortName(file.project ?? UNNAMED.project), folder]}
      amount={counted(file.edits, 'edit')}
    >
      <LineCounts of={file} />
    </ListRow>
  );
}

export function sessionRow(session: TopSession, byCost: boolean): JSX.Element {
  const { session_id, project, model, started_at } = session;
  const prompts = counted(session.prompts, 'prompt');
  const details = [
    started_at && periodName(new Date(localDay(started_at))),
    project && shortName(project),
    model && shortName(model),
    <code class="id">{safeLine(session_id)}</code>,
  ];
  return (
    <ListRow
      name={<bdi title={titleOf(session)}>{titleOf(session)}</bdi>}
      details={details}
      amount={byCost ? costText(session) : prompts}
    >
      {byCost && prompts}
    </ListRow>
  );
}
