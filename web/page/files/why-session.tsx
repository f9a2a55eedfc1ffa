import type { JSX } from 'preact';
import { counted } from '../../../display/format.js';
import { titleOf } from '../../../display/session-label.js';
import { describePart, mainTurns, turnWords } from '../../../display/why.js';
import { safeLine, safeText } from '../../../pipeline/text/safe-text.js';
import { EXCERPTS } from '../../../query/excerpts.js';
import type { WhySession, WhyTurn } from '../../../query/why/results.js';
import { Markdown } from '../../transcript/markdown.js';
import { Origin, Time } from '../parts/labels.js';
import { sessionPath } from '../state/address.js';
import { usePlace } from '../state/place.js';
import { EntryLink, Excerpt, entryLink } from './excerpt.js';
import { opening } from './links.js';

const TURNS_SHOWN = 4;
const PATHS_SHOWN = 4;

/** The words of a turn that may be cut, by their label. */
const CUT_WORDS: Readonly<Record<string, { name: string; most: number; side: 'before' | 'after' }>> = {
  Asked: { name: 'prompt', most: EXCERPTS.asked, side: 'before' },
  Reason: { name: 'reason', most: EXCERPTS.reason, side: 'before' },
  Outcome: { name: 'answer', most: EXCERPTS.reason, side: 'after' },
};

/** One session's part in a change, turn by turn. */
export function WhySessionCard({ session, selection }: { session: WhySession; selection: unknown }): JSX.Element {
  const { session_id } = session;
  const [all, setAll] = usePlace(`turns ${session_id}`, selection, false);
  const turns = all ? session.turns : mainTurns(session, TURNS_SHOWN);
  const smaller = counted(session.turns.length - TURNS_SHOWN, 'smaller turn');
  return (
    <article class="card story" data-place={session_id}>
      <header>
        <h2 class="two-lines">
          <a href={turns[0] ? entryLink({ session_id, ...turns[0] }) : sessionPath(session_id)}>{titleOf(session)}</a>
        </h2>
      </header>
      <p class="facts">
        <Origin of={session} />
        <span>{describePart(session)}</span>
      </p>
      <ol class="timeline">
        {turns.map((turn, n) => (
          <Turn key={turn.entry_id} session_id={session_id} turn={turn} previous={turns[n - 1]} />
        ))}
      </ol>
      {session.turns.length > TURNS_SHOWN && (
        <p class="unfold">
          <button type="button" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? `Hide the ${smaller}` : `Show ${smaller}`}
          </button>
        </p>
      )}
    </article>
  );
}

interface TurnProps {
  readonly session_id: string;
  readonly turn: WhyTurn;
  readonly previous: WhyTurn | undefined;
}

function Turn({ session_id, turn, previous }: TurnProps): JSX.Element {
  const { lines, paths } = turn;
  const place = { session_id, ...turn };
  return (
    <li data-place={turn.entry_id}>
      <p class="facts">
        <span>
          <EntryLink of={place} />
        </span>
        <Time at={turn.occurred_at} full />
        {lines > 0 && <span>{counted(lines, 'line')}</span>}
        {paths.slice(0, PATHS_SHOWN).map((path) => (
          <span key={path}>
            <a href={opening({ path })}>{safeLine(path)}</a>
          </span>
        ))}
        {paths.length > PATHS_SHOWN && <span>{counted(paths.length - PATHS_SHOWN, 'more file')}</span>}
      </p>
      <dl class="turn-words">
        {turnWords(turn, previous).map(([label, text]) => {
          const cut = CUT_WORDS[label];
          const draw = (words: string): JSX.Element =>
            label === 'Asked' || label === 'Replied' ? (
              <blockquote class="asked">{safeText(words)}</blockquote>
            ) : (
              <Markdown text={words} />
            );
          return (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                {cut ? (
                  <Excerpt text={text} near={place} {...cut}>
                    {draw}
                  </Excerpt>
                ) : (
                  draw(text)
                )}
              </dd>
            </div>
          );
        })}
      </dl>
    </li>
  );
}
