import type { JSX } from 'preact';
import { grouped } from '../../../display/format.js';
import type { Diagnosis } from '../../../library/checks/doctor.js';
import type { RootReport } from '../../../library/checks/roots.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { Choices } from '../../../query/viewer/choices.js';
import { Card } from '../../look/parts.js';
import { Time } from '../parts/labels.js';
import { Loading } from '../parts/notice.js';
import { link } from '../state/address.js';
import { useApi } from '../state/load.js';
import { sourceLabel } from '../state/server.js';

/** What the archive holds of each source, and where a run looks for more. */
export function Sources({ diagnosis: { archive, roots } }: { diagnosis: Diagnosis }): JSX.Element {
  const choices = useApi<Choices>('sessions' in archive ? '/choices' : null);
  if (choices.loading) return <Loading />;
  const held = choices.data?.sources ?? [];
  const names = new Set([...held.map(({ name }) => name), ...roots.map(({ source }) => source)]);
  return (
    <Card title="Sources">
      <table class="table sources">
        <thead>
          <tr>
            <th>Source</th>
            <th>Read from</th>
            <th class="number">Sessions</th>
            <th class="number">Entries</th>
            <th class="number">Latest</th>
          </tr>
        </thead>
        <tbody>
          {[...names].map((name) => {
            const holding = held.find((source) => source.name === name);
            return (
              <tr key={name}>
                <td>
                  {holding ? <a href={link('/sessions', { source: name })}>{sourceLabel(name)}</a> : sourceLabel(name)}
                </td>
                <td>{roots.map((root) => root.source === name && <Root key={root.path} root={root} />)}</td>
                <td class="number">{grouped(holding?.sessions ?? 0)}</td>
                <td class="number">{grouped(holding?.entries ?? 0)}</td>
                <td class="number">
                  <Time at={holding?.updated_at ?? null} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Card>
  );
}

function Root({ root: { path, exists, units_due } }: { root: RootReport }): JSX.Element {
  return (
    <p class={exists ? undefined : 'soft'}>
      <code>{safeLine(path)}</code> {!exists && <span class="badge">not there</span>}
      {units_due > 0 && <span class="badge warn">{grouped(units_due)} to read</span>}
    </p>
  );
}
