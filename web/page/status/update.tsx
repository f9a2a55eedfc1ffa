import { Archive, RefreshCw } from 'lucide-preact';
import type { JSX } from 'preact';
import { describeChanges, describeDamage, describeProgress } from '../../../display/changes.js';
import type { Status } from '../../server/status.js';
import type { UpdateState } from '../../server/update-process.js';
import { useTitle } from '../parts/labels.js';
import { Notice, Sentence } from '../parts/notice.js';
import { api } from '../state/api.js';
import { type Loaded, useLoad } from '../state/load.js';
import { server, updateNow } from '../state/server.js';
import { useStore } from '../state/store.js';
import { useStatus } from './use-status.js';

function useUpdate(): UpdateState {
  return useStore(server)?.update ?? { phase: 'idle' };
}

export function UpdateButton({ label }: { label: string }): JSX.Element {
  return (
    // A disabled button would lose the focus. The server ignores a second click.
    <button type="button" class="button primary" aria-disabled={useUpdate().phase === 'running'} onClick={updateNow}>
      <RefreshCw /> {label}
    </button>
  );
}

/** How far the update is, or how it ended, and why there was nothing to load. */
export function UpdateReport({ status }: { status: Loaded<Status> }): JSX.Element {
  const update = useUpdate();
  const lack = update.phase === 'running' || update.phase === 'failed' ? null : status.data?.lack;
  // Until the status has come, it is not known whether "Nothing new" is the whole truth.
  const isTold = update.phase !== 'idle' && !lack && !(update.phase === 'done' && status.loading);
  const progress = update.phase === 'running' ? update.progress : null;
  return (
    <div class={`update ${lack ? 'lacking' : update.phase}`} role="status">
      {isTold && <Sentence text={sentenceOf(update)} />}
      {lack && <Sentence text={`${lack.problem} ${lack.remedy}`} />}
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
  const changes = describeChanges(result);
  const damage = result.damaged > 0 ? ` ${describeDamage(result.damaged)}.` : '';
  return `${changes === '' ? 'Nothing new.' : `Loaded ${changes}.`}${damage}`;
}

/** Stands in for every view until the archive holds a session. */
export function FirstRun(): JSX.Element {
  const exists = Boolean(useStore(server)?.version);
  useTitle(exists ? 'No sessions yet' : 'No archive yet');
  return (
    <Notice icon={Archive} title={exists ? 'The archive holds no sessions' : 'There is no archive yet'}>
      <p>
        deja-etl reads the history of your coding agents into one file on this machine. <a href="/status">Status</a>{' '}
        shows where it looks.
      </p>
      <UpdateButton label="Load my history" />
      <UpdateReport status={useStatus()} />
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
