import type { JSX } from 'preact';
import { costText } from '../../../display/cost.js';
import { counted } from '../../../display/format.js';
import { titleOf } from '../../../display/session-label.js';
import type { ListResult } from '../../../query/sessions/results.js';
import { MoreButton } from '../parts/buttons.js';
import { ParameterSelect } from '../parts/filters.js';
import { Origin, Time } from '../parts/labels.js';
import { Row } from '../parts/list.js';
import { NothingFits } from '../parts/notice.js';
import { useSteadyOrder } from '../parts/steady-order.js';
import type { Parameters } from '../state/address.js';
import { LiveBadge } from './live-badge.js';

export interface RowLinks {
  readonly openId: string | null;
  linkTo(id: string, place?: Parameters): string;
}

export interface RowsProps<Result> extends RowLinks {
  readonly result: Result;
  readonly selection: Parameters;
  showMore(): void;
}

const SORTS = [
  { value: 'started', label: 'Started last' },
  { value: 'cost', label: 'Highest cost' },
  { value: 'size', label: 'Longest' },
];

export function SessionRows({ result, selection, openId, linkTo, showMore }: RowsProps<ListResult>): JSX.Element {
  const { sort } = selection;
  const { more } = result;
  const sessions = useSteadyOrder(result.sessions, ({ session_id }) => session_id, selection);
  if (sessions.length === 0) return <NothingFits title="No sessions" view="/sessions" />;
  return (
    <>
      <p class="rows-note">
        {more ? `The first ${sessions.length}` : counted(sessions.length, 'session')}
        <ParameterSelect name="sort" label="Order" none="Latest first" choices={SORTS} />
      </p>
      {sessions.map((session) => (
        <Row
          key={session.session_id}
          place={session.session_id}
          href={linkTo(session.session_id)}
          current={session.session_id === openId}
        >
          <p class="row-title">
            <span class="clip">{titleOf(session)}</span>
            <LiveBadge id={session.session_id} />
            <Time at={sort === 'started' ? session.started_at : session.updated_at} />
          </p>
          <p class="facts clip">
            <Origin of={session} />
            <span>{counted(session.prompts, 'prompt')}</span>
            {session.prompts_only && <span>prompts only</span>}
            {session.files_changed > 0 && <span>{counted(session.files_changed, 'file')}</span>}
            {sort === 'size' && <span>{counted(session.entries, 'entry')}</span>}
            {sort === 'cost' && session.estimated_cost_usd !== null && <span>{costText(session)}</span>}
          </p>
        </Row>
      ))}
      {more && <MoreButton onClick={showMore} />}
    </>
  );
}
