import type { JSX } from 'preact';
import { WASTE_MEANINGS, wasteCost, wasteFigures, wasteNotes } from '../../../display/waste.js';
import type { StatsResult, Waste, WasteCause } from '../../../query/stats/results.js';
import { Card } from '../../look/parts.js';
import { SessionRow } from './top-sessions.js';

const NAMES: Readonly<Record<WasteCause, string>> = { pause: 'Pauses', 'long-context': 'Long contexts' };

/** What `stats --waste` tells. */
export function WasteCard({ stats }: { stats: StatsResult }): JSX.Element {
  return (
    <Card title="Waste" class="waste" aside={wasteNotes(stats).join(' ')}>
      <div class="halves">
        {stats.waste?.map((waste) => (
          <Cause key={waste.cause} waste={waste} />
        ))}
      </div>
    </Card>
  );
}

function Cause({ waste }: { waste: Waste }): JSX.Element {
  const { cause, calls, advice, sessions } = waste;
  return (
    <div>
      <h3>
        {NAMES[cause]} <span class="amount">{calls > 0 ? wasteCost(waste) : 'none'}</span>
      </h3>
      <p class="facts">{WASTE_MEANINGS[cause]}</p>
      {calls > 0 && (
        <>
          <p class="facts">{wasteFigures(waste).join(', ')}</p>
          <p class="advice">{advice}</p>
        </>
      )}
      {sessions.map((session) => (
        <SessionRow
          key={session.session_id}
          id={session.session_id}
          title={session.title}
          amount={wasteCost(session)}
        />
      ))}
    </div>
  );
}
