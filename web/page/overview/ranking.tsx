import type { JSX } from 'preact';
import { counted } from '../../../display/format.js';
import type { Group } from '../../../query/stats/results.js';
import { type Measure, ranked } from '../../charts/measures.js';
import { sum } from '../../charts/series.js';
import { Card, Share } from '../../look/parts.js';
import { MoreButton } from '../parts/buttons.js';
import { changed, useParameters } from '../state/address.js';
import { useShown } from '../state/place.js';
import { keyOf, nameOf, noneRecorded, type Pickable } from './choices.js';
import { useSelection } from './selection.js';

interface RankingProps {
  readonly measure: Measure;
  readonly by: Pickable;
  readonly groups: readonly Group[];
  colourOf(key: string | null): string;
}

/** Each group's amount. A row adds its group to the selection, or takes it off. */
export function Ranking({ measure, by, groups, colourOf }: RankingProps): JSX.Element {
  const picked = useParameters()[by];
  // The rows that were asked for are there again when one of them is taken off the selection.
  const [limit, showMore] = useShown(by, { ...useSelection(), [by]: undefined }, 8);
  const rows = ranked(groups, measure);
  const total = sum(rows, measure.of);
  return (
    <Card title={`${measure.name} by ${by}`} class={`by-${by}`}>
      {rows.length === 0 && <p class="soft">{noneRecorded(measure)}</p>}
      {rows.slice(0, limit).map((row) => {
        const key = keyOf(row, by);
        return (
          <a
            key={key}
            class="row"
            href={changed({ [by]: key === picked ? null : key })}
            aria-current={key === picked || undefined}
          >
            <Share
              name={nameOf(key, by)}
              note={counted(row.sessions, 'session')}
              amount={measure.amount(row)}
              share={(measure.of(row) ?? 0) / total}
              colour={colourOf(row.key)}
            />
          </a>
        );
      })}
      {rows.length > limit && <MoreButton onClick={showMore} />}
    </Card>
  );
}
