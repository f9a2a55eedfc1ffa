import { Archive, RefreshCw } from 'lucide-preact';
import type { JSX } from 'preact';
import { describeChanges, describeDamage, describeProgress } from '../../../display/changes.js';
import type { UpdateState } from '../../server/update-process.js';
import { useTitle } from '../parts/labels.js';
import { Notice, Sentence } from '../parts/notice.js';
import { api } from '../state/api.js';
import { useLoad } from '../state/load.js';
import { server, updateNow } from '../state/server.js';
import { useStore } from '../state/store.js';

function useUpdate(): UpdateState {
  return useStore(server)?.update ?? { phase: 'idle' };
}

export function UpdateButton({ label }: { label: string }): JSX.Element {
  return (
    <button type="button" class="button primary" disabled={useUpdate().phase === 'running'} onClick={updateNow}>
      <RefreshCw /> {label}
    </button>
  );
}

/** How far the update is, or how it ended. */
export function UpdateReport(): JSX.Element {
  const update = useUpdate();
  const progress = update.phase === 'running' ? update.progress : null;
  return (
    <div class={`update ${update.phase}`} role="status">
      {update.phase !== 'idle' && <Sentence text={sentenceOf(update)} />}
      {update.phase === 'running' && (
        <progress aria-label="Update" max={progress?.bytesDue} value={progress?.bytesRead} />
      )}
    </div>
  );
}

function sentenceOf(update: Exclude<UpdateState, { phase: 'idle' }>): string {
  if (update.phase === 'failed') return update.error;
  if (update.phase === 'running') return `${describeProgress(update.progress)}…`;
  const { result } = update;
  if (!result.found_history) return 'No history was found on this machine. `deja-etl ui --demo` shows a sample.';
  const changes = describeChanges(result);
  const damage = result.damaged > 0 ? ` ${describeDamage(result.damaged)}.` : '';
  return `${changes === '' ? 'Nothing new.' : `Loaded ${changes}.`}${damage}`;
}

/** Stands in for every view until there is an archive. */
export function FirstRun(): JSX.Element {
  useTitle('No archive yet');
  return (
    <Notice icon={Archive} title="There is no archive yet">
      <p>
        deja-etl reads the history of your coding agents into one file on this machine. <a href="/status">Status</a>{' '}
        shows where it looks.
      </p>
      <UpdateButton label="Load my history" />
      <UpdateReport />
    </Notice>
  );
}

/** Says so, above every view, if the nightly run seems to have stopped. */
export function StalenessBanner(): JSX.Element | null {
  const { phase } = useUpdate();
  const exists = Boolean(useStore(server)?.version);
  const { data } = useLoad(
    exists ? (signal) => api<{ sentence: string | null }>('/staleness', { signal }) : null,
    phase,
  );
  if (!data?.sentence || phase === 'running') return null;
  return (
    <p class="banner">
      {data.sentence}{' '}
      <a href="/status" onClick={updateNow}>
        Update now
      </a>
    </p>
  );
}
