import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { localTime } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { SessionLabel } from '../../../query/sessions/results.js';
import { sourceLabel } from '../state/server.js';

const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat('en-US', { day: 'numeric', month: 'short' });
const DATE = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium' });

/** As short as it can be: the time for today, and no year for this one. `full` gives the day and the time. */
export function Time({ at, full = false }: { at: string | null; full?: boolean }): JSX.Element | null {
  if (at === null) return null;
  const [time, now] = [new Date(at), new Date()];
  if (Number.isNaN(time.getTime())) return null;
  const day = (time.getFullYear() === now.getFullYear() ? DAY : DATE).format(time);
  const short = time.toDateString() === now.toDateString() ? CLOCK.format(time) : day;
  return (
    <time dateTime={at} title={localTime(at)}>
      {full ? `${day}, ${CLOCK.format(time)}` : short}
    </time>
  );
}

/** A session's project and source, as two `facts`. */
export function Origin({ of: { project, source } }: { of: Pick<SessionLabel, 'project' | 'source'> }): JSX.Element {
  return (
    <>
      {project !== null && <span>{safeLine(project)}</span>}
      <span>{sourceLabel(source)}</span>
    </>
  );
}

/** Names the tab, and so the bookmark and the entry in the browser's history. */
export function useTitle(title: string | null): void {
  useEffect(() => {
    if (title !== null) document.title = `${title} · deja-etl`;
  }, [title]);
}
