import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import { titleOf } from '../../../display/session-label.js';
import type { StatsResult } from '../../../query/stats/results.js';
import { periodName, ranked } from '../../charts/measures.js';
import { Card } from '../../look/parts.js';
import { MoreButton } from '../parts/buttons.js';
import { Select, useFilters } from '../parts/filters.js';
import { Show } from '../parts/notice.js';
import { changed, navigate, sessionPath, useParameters } from '../state/address.js';
import { useApi, useLimit } from '../state/load.js';
import { type Breakdown, keyOf, nameOf } from './choices.js';

/** The sessions behind the bar or the group that was picked, each with its part of it. With none picked, all of them. */
export function BarSessions({ measure, by, period, starts }: Breakdown & { starts: readonly string[] }): JSX.Element {
  const { start, group } = useParameters();
  const groupings = ['session', group && by, start && period].filter(Boolean).join();
  const loaded = useApi<StatsResult>('/stats', { ...useFilters(), by: groupings });
  const [limit, showMore] = useLimit(10, [start, group]);
  const inside = loaded.data?.groups.filter(
    (row) => (!group || keyOf(row, by) === group) && (!start || row[period] === start),
  );
  const rows = ranked(inside ?? [], measure);
  const periods = starts.toReversed().map((value) => ({ value, label: periodName(new Date(value), period) }));
  return (
    <Card
      title={`${measure.name} by session`}
      class="bar-sessions"
      aside={
        <div class="filters">
          {group && (
            <a class="chip" href={changed({ group: null })} title={`Show every ${by} again`}>
              <span class="clip">{nameOf(group, by)}</span> <X />
            </a>
          )}
          <Select
            label="Sessions of"
            none={`Any ${period}`}
            choices={periods}
            value={start ?? ''}
            onChange={(value) => navigate(changed({ start: value, period }))}
          />
        </div>
      }
    >
      <Show loaded={loaded.loading ? { ...loaded, data: undefined } : loaded}>
        {() =>
          rows.slice(0, limit).map((row) => (
            <a key={row.key} class="row" href={sessionPath(row.key ?? '')}>
              <p class="row-title">
                <span class="clip">{titleOf({ title: row.title ?? null })}</span>
                <span class="amount">{measure.amount(row)}</span>
              </p>
            </a>
          ))
        }
      </Show>
      {rows.length > limit && <MoreButton onClick={showMore} />}
    </Card>
  );
}
