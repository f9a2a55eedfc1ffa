import type { JSX } from 'preact';
import { describeHoldings, problemLine } from '../../../display/changes.js';
import { counted } from '../../../display/format.js';
import type { ArchiveReport } from '../../../library/checks/archive.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import { Card } from '../../look/parts.js';
import type { Status } from '../../server/status.js';
import { Time, useTitle } from '../parts/labels.js';
import { Sentence, Show } from '../parts/notice.js';
import { useScrollPlace } from '../state/scroll-place.js';
import { server, sourceLabel } from '../state/server.js';
import { useStore } from '../state/store.js';
import { Sources } from './sources.js';
import { UpdateButton, UpdateReport } from './update.js';
import { useStatus } from './use-status.js';

export function StatusView(): JSX.Element {
  useTitle('Status');
  const loaded = useStatus();
  const box = useScrollPlace('status', null, loaded.data !== undefined);
  return (
    <div class="sheet status" ref={box}>
      <header>
        <h1>Status</h1>
        <UpdateButton label="Update now" />
      </header>
      <UpdateReport status={loaded} />
      <Show loaded={loaded}>
        {(diagnosis) => (
          <>
            <ArchiveCard archive={diagnosis.archive} />
            <Sources diagnosis={diagnosis} />
            <Problems diagnosis={diagnosis} />
          </>
        )}
      </Show>
    </div>
  );
}

function ArchiveCard({ archive }: { archive: ArchiveReport }): JSX.Element {
  return (
    <Card title="Archive">
      <dl class="pairs">
        <dt>File</dt>
        <dd>
          <code>{safeLine(archive.path)}</code>{' '}
          {archive.state !== 'current' && <span class="badge warn">{archive.state}</span>}
        </dd>
        {'sessions' in archive && (
          <>
            <dt>Holds</dt>
            <dd>{describeHoldings(archive)}</dd>
            <dt>Last checked</dt>
            <dd>
              <Time at={archive.checked_at} full />
            </dd>
            <dt>Last changed</dt>
            <dd>
              <Time at={archive.changed_at} full />
            </dd>
          </>
        )}
      </dl>
    </Card>
  );
}

const MOST_PROBLEMS = 100;

function Problems({
  diagnosis: { faults, problems, unknown_kinds, other_stores, lack },
}: {
  diagnosis: Status;
}): JSX.Element {
  const notCurrent = useStore(server)?.not_current;
  const all = [
    ...(notCurrent ? [{ problem: 'The viewer cannot keep the archive current.', remedy: notCurrent }] : []),
    ...faults,
    ...other_stores.map(({ source, path, remedy }) => ({
      problem: `${sourceLabel(source)} has history in \`${path}\` that is not read.`,
      remedy,
    })),
    ...problems.map((each) => ({ problem: problemLine({ ...each, path: `\`${each.path}\`` }), remedy: each.remedy })),
    ...unknown_kinds.map(({ source, kind, occurrences, remedy }) => ({
      problem: `${sourceLabel(source)} has ${counted(occurrences, 'record')} of the unknown kind “${kind}”.`,
      remedy,
    })),
  ];
  return (
    <Card
      title="Problems"
      aside={
        all.length > MOST_PROBLEMS && <Sentence text={`The first ${MOST_PROBLEMS}. \`deja-etl doctor\` lists all.`} />
      }
    >
      {all.length === 0 && <p class="soft">{lack ? 'Nothing else is wrong.' : 'Nothing is wrong.'}</p>}
      <ul class="problems">
        {all.slice(0, MOST_PROBLEMS).map(({ problem, remedy }) => (
          <li key={problem}>
            <Sentence text={problem} />
            <Sentence text={remedy} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
