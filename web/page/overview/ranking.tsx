import type { JSX } from 'preact';
import { counted } from '../../../display/format.js';
import type { Group } from '../../../query/stats/results.js';
import { ranked } from '../../charts/measures.js';
import { colourOf, type Series, sum } from '../../charts/series.js';
import { Card, Share } from '../../look/parts.js';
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
  const total = sum(rows, measure.of);
  return (
    <Card title={`${measure.name} by ${by}`}>
      {rows.slice(0, limit).map((row) => {
        const key = keyOf(row, by);
        return (
          <a
            key={key}
            class="row"
            href={changed({ group: key === open ? null : key, start: null })}
            aria-current={key === open || undefined}
          >
            <Share
              name={nameOf(key, by)}
              note={counted(row.sessions, 'session')}
              amount={measure.amount(row)}
              share={(measure.of(row) ?? 0) / total}
              colour={colourOf(series, row.key)}
            />
          </a>
        );
      })}
      {rows.length > limit && <MoreButton onClick={showMore} />}
    </Card>
  );
}
