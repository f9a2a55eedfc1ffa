import { Database } from 'lucide-preact';
import type { JSX } from 'preact';
import { safeText } from '../../../pipeline/text/safe-text.js';
import { SQL_LIMITS } from '../../server/sql-limits.js';
import { Notice, Sentence } from '../parts/notice.js';
import { MOD } from '../state/keys.js';
import { server } from '../state/server.js';
import { useStore } from '../state/store.js';
import { ResultTable } from './result-table.js';
import type { Run } from './runs.js';

interface OutcomeProps {
  /** What `run` is of. */
  readonly sql: string;
  readonly run: Run | undefined;
  /** The editor holds another text. */
  readonly edited: boolean;
}

export function Outcome({ sql, run, edited }: OutcomeProps): JSX.Element | null {
  const version = useStore(server)?.version;
  if (!run) {
    return (
      <Notice
        icon={Database}
        title={sql === '' ? 'Query the archive with DuckDB’s SQL' : 'Run the query to see its rows'}
      >
        <p>
          <kbd>{MOD} Enter</kbd> runs the query, and <kbd>Tab</kbd> completes a name. A <code>session_id</code> or an{' '}
          <code>entry_id</code> in the result opens its transcript. Queries only read, and stop after{' '}
          {SQL_LIMITS.seconds} s.
        </p>
      </Notice>
    );
  }
  if (run.phase === 'failed') {
    return (
      <pre class="query-error" role="alert">
        {safeText(run.error)}
      </pre>
    );
  }
  if (run.phase !== 'done') return null;
  const notes = [
    run.reply.truncated && 'The result is cut here and in the CSV. `deja-etl sql --format csv` gives all of it.',
    edited && 'These are the rows of the query as it was run, before your edit.',
    run.version !== version &&
      'The archive has changed since these rows were read. Run the query again for its present rows.',
  ].filter(Boolean);
  // Under the rows, a note that comes and goes moves none of them.
  return (
    <>
      <ResultTable sql={sql} reply={run.reply} />
      <div class="result-notes" aria-live="polite">
        {notes.length > 0 && <Sentence text={notes.join(' ')} />}
      </div>
    </>
  );
}
