import type { JSX } from 'preact';
import { counted } from '../../../display/format.js';
import type { Group } from '../../../query/stats/results.js';
import { ranked } from '../../charts/measures.js';
import { colourOf, type Series } from '../../charts/series.js';
import { MoreButton } from '../parts/buttons.js';
import { changed, useParameters } from '../state/address.js';
import { useLimit } from '../state/load.js';
import { type Breakdown, keyOf, nameOf } from './choices.js';

interface RankingProps extends Breakdown {
  readonly groups: readonly Group[];
  readonly series: readonly Series[];
}

/** The chart's legend, with each group's amount. */
export function Ranking({ measure, by, groups, series }: RankingProps): JSX.Element {
  const { group: open } = useParameters();
  const [limit, showMore] = useLimit(10, by);
  const rows = ranked(groups, measure);
  const most = (rows[0] && measure.of(rows[0])) || 1;
  return (
    <section class="card">
      <div class="heading">
        <h2>
          {measure.name} by {by}
        </h2>
      </div>
      {rows.slice(0, limit).map((row) => {
        const key = keyOf(row, by);
        return (
          <a
            key={key}
            class="row"
            href={changed({ group: key === open ? null : key, start: null })}
            aria-current={key === open || undefined}
          >
            <p class="row-title">
              <span class="clip">{nameOf(key, by)}</span>
              <span class="facts">{counted(row.sessions, 'session')}</span>
              <span class="amount">{measure.amount(row)}</span>
            </p>
            <i
              class="share"
              style={{ width: `${(100 * (measure.of(row) ?? 0)) / most}%`, background: colourOf(series, row.key) }}
            />
          </a>
        );
      })}
      {rows.length > limit && <MoreButton onClick={showMore} />}
    </section>
  );
}
