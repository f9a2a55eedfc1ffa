import { Database, Download, Play, Square } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { counted } from '../../../display/format.js';
import { safeText } from '../../../pipeline/text/safe-text.js';
import type { View } from '../../../sinks/duckdb/schema/views.js';
import { SQL_LIMITS } from '../../server/sql-limits.js';
import { download } from '../parts/buttons.js';
import { Select } from '../parts/filters.js';
import { useTitle } from '../parts/labels.js';
import { Notice, Show } from '../parts/notice.js';
import { address, link, navigate, useParameters } from '../state/address.js';
import { request } from '../state/api.js';
import { MOD, useKeys } from '../state/keys.js';
import { useApi } from '../state/load.js';
import { Editor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { ResultTable } from './result-table.js';
import { Schema } from './schema.js';
import { type QueryState, useQuery } from './use-query.js';

const EXAMPLE_CHOICES = Object.entries(EXAMPLES).map(([label, value]) => ({ label, value }));

/** What was typed and not yet run. It outlasts a visit to another view. */
let unrun: { readonly over: string; readonly text: string } | undefined;

export function SqlView(): JSX.Element {
  useTitle('SQL');
  return <Show loaded={useApi<View[]>('/schema')}>{(views) => <Console views={views} />}</Show>;
}

/** The query in the address is the one that has run. */
function Console({ views }: { views: readonly View[] }): JSX.Element {
  const { q = '' } = useParameters();
  const [text, setText] = useState(q);
  const { state, run, cancel } = useQuery();
  useEffect(() => {
    setText(unrun?.over === q ? unrun.text : q);
    if (q !== '') void run(q);
  }, [q]);
  const edit = (typed: string): void => {
    unrun = { over: address.value.searchParams.get('q') ?? '', text: typed };
    setText(typed);
  };
  const submit = (sql: string): void => {
    unrun = undefined;
    setText(sql);
    if (sql === q) void run(sql);
    else navigate(link('/sql', { q: sql }));
  };
  useKeys({ 'Mod+Enter': () => submit(text) });
  return (
    <div class="console">
      <Schema views={views} onPick={(view) => submit(`FROM ${view} LIMIT 100`)} />
      <div class="console-main">
        <div class="console-tools">
          <button type="button" class="button primary" title={`${MOD} Enter`} onClick={() => submit(text)}>
            <Play /> Run
          </button>
          <button type="button" class="button" disabled={state.phase !== 'running'} onClick={cancel}>
            <Square /> Cancel
          </button>
          <Select label="Examples" none="Examples" choices={EXAMPLE_CHOICES} value="" onChange={submit} />
          <p role="status">{statusOf(state)}</p>
          <CsvButton sql={state.phase === 'done' ? state.sql : null} />
        </div>
        <Editor views={views} text={text} onChange={edit} />
        <Outcome state={state} />
      </div>
    </div>
  );
}

function statusOf(state: QueryState): string {
  if (state.phase !== 'done') return { idle: '', running: 'Running…', cancelled: 'Cancelled', failed: '' }[state.phase];
  return `${counted(state.reply.rows.length, 'row')} in ${state.seconds.toFixed(1)} s`;
}

function Outcome({ state }: { state: QueryState }): JSX.Element | null {
  if (state.phase === 'done') return <ResultTable reply={state.reply} />;
  if (state.phase === 'failed') {
    return (
      <pre class="query-error" role="alert">
        {safeText(state.error)}
      </pre>
    );
  }
  if (state.phase !== 'idle') return null;
  return (
    <Notice icon={Database} title="Query the archive with DuckDB’s SQL">
      <p>
        <kbd>{MOD} Enter</kbd> runs the query. A <code>session_id</code> or an <code>entry_id</code> in the result opens
        its transcript. Queries only read, and stop after {SQL_LIMITS.seconds} s.
      </p>
    </Notice>
  );
}

function CsvButton({ sql }: { sql: string | null }): JSX.Element {
  const save = (): Promise<void> =>
    request('/sql/csv', { body: { sql } }).then(
      async (reply) => download('result.csv', await reply.blob()),
      (error: Error) => alert(error.message),
    );
  return (
    <button type="button" class="button" disabled={sql === null} onClick={save}>
      <Download /> CSV
    </button>
  );
}
