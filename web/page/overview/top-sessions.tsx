import type { JSX } from 'preact';
import { titleOf } from '../../../display/session-label.js';
import type { Group } from '../../../query/stats/results.js';
import type { Measure } from '../../charts/measures.js';
import { Card } from '../../look/parts.js';
import { MoreButton } from '../parts/buttons.js';
import { sessionPath } from '../state/address.js';
import { useShown } from '../state/place.js';
import { useSelection } from './selection.js';

/** The sessions of the selection, each with its part of it. Those with none of the measure come last. */
export function TopSessions({ measure, sessions }: { measure: Measure; sessions: readonly Group[] }): JSX.Element {
  const [limit, showMore] = useShown('sessions', useSelection(), 15);
  const rows = sessions.toSorted((a, b) => (measure.of(b) ?? 0) - (measure.of(a) ?? 0));
  return (
    <Card title={`${measure.name} by session`} class="by-session">
      {rows.slice(0, limit).map((row) => (
        <SessionRow key={row.key} id={row.key ?? ''} title={row.title ?? null} amount={measure.amount(row)} />
      ))}
      {rows.length > limit && <MoreButton onClick={showMore} />}
    </Card>
  );
}

export function SessionRow({ id, title, amount }: { id: string; title: string | null; amount: string }): JSX.Element {
  return (
    <a class="row session-amount" href={sessionPath(id)} title={titleOf({ title })}>
      <p class="row-title">
        <bdi class="clip">{titleOf({ title })}</bdi>
        <span class="amount">{amount}</span>
      </p>
    </a>
  );
}
