import { Download, Play, Square } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { counted } from '../../../display/format.js';
import type { View } from '../../../sinks/duckdb/schema/views.js';
import { download } from '../parts/buttons.js';
import { useTitle } from '../parts/labels.js';
import { Show } from '../parts/notice.js';
import { Select } from '../parts/select.js';
import { address, link, navigate, replaceAddress, useParameters } from '../state/address.js';
import { MOD, useKeys } from '../state/keys.js';
import { useApi } from '../state/load.js';
import { Editor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { Outcome } from './outcome.js';
import { resultCsv } from './result-csv.js';
import { cancelQuery, type Run, runQuery, useRun } from './runs.js';
import { Schema } from './schema.js';

const EXAMPLE_CHOICES = Object.entries(EXAMPLES).map(([label, value]) => ({ label, value }));

export function SqlView(): JSX.Element {
  useTitle('SQL');
  return <Show loaded={useApi<View[]>('/schema')}>{(views) => <Console views={views} />}</Show>;
}

/** `q` is the editor's text, and `ran` the query whose outcome is shown, if that is another. An address runs nothing. */
function Console({ views }: { views: readonly View[] }): JSX.Element {
  const { q = '', ran = q } = useParameters();
  const run = useRun(ran);
  const edit = (text: string): void => replaceAddress(link('/sql', { q: text, ran: run && text !== ran ? ran : null }));
  const start = (sql: string): void => {
    navigate(link('/sql', { q: sql }));
    void runQuery(sql);
  };
  const submit = (): void => {
    // The last letter may not have been drawn yet.
    const text = address.value.searchParams.get('q') ?? '';
    if (text.trim() === '') return;
    // Back then leads to the earlier query, with its rows.
    if (run) edit(ran);
    start(text);
  };
  const save = (): void => {
    if (run?.phase === 'done') download('result.csv', new Blob([resultCsv(run.reply)], { type: 'text/csv' }));
  };
  const main = useRef<HTMLDivElement>(null);
  const hasRows = run?.phase === 'done';
  useLayoutEffect(() => {
    // Whoever comes back to rows is reading them.
    main.current
      ?.querySelector<HTMLElement>(hasRows && ran === q ? '.result' : '.cm-content')
      ?.focus({ preventScroll: true });
  }, []);
  useKeys({ 'Mod+Enter': submit });
  // A button that is `disabled` would lose the focus.
  return (
    <div class="console">
      <Schema views={views} onPick={(view) => start(`FROM ${view} LIMIT 100`)} />
      <div ref={main} class="console-main" tabIndex={-1}>
        <div class="console-tools">
          <button type="button" class="button primary" title={`${MOD} Enter`} onClick={submit}>
            <Play /> Run
          </button>
          <button type="button" class="button" aria-disabled={run?.phase !== 'running'} onClick={cancelQuery}>
            <Square /> Cancel
          </button>
          <Select
            label="Examples"
            none="Examples"
            choices={EXAMPLE_CHOICES}
            value={Object.values(EXAMPLES).includes(q) ? q : ''}
            onChange={(sql) => (sql === '' ? navigate('/sql') : start(sql))}
          />
          <p role="status">{run && statusOf(run)}</p>
          <button type="button" class="button" aria-disabled={!hasRows} onClick={save}>
            <Download /> CSV
          </button>
        </div>
        <Editor views={views} text={q} onChange={edit} />
        <Outcome sql={ran} run={run} edited={ran !== q} />
      </div>
    </div>
  );
}

function statusOf(run: Run): string {
  if (run.phase !== 'done') return { running: 'Running…', cancelled: 'Cancelled', failed: '' }[run.phase];
  return `${counted(run.reply.rows.length, 'row')} in ${run.seconds.toFixed(1)} s`;
}
