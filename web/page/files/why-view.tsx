import { FolderSearch, SearchX } from 'lucide-preact';
import type { JSX } from 'preact';
import { costNotes, costText } from '../../../display/cost.js';
import { counted } from '../../../display/format.js';
import { commitName, commitShare, describeShare, inTellingOrder, nothingWrote } from '../../../display/why.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { Cost } from '../../../query/stats/results.js';
import type { WhyAnswer } from '../../../query/viewer/why.js';
import type { WhyCommit, WhyResult } from '../../../query/why/results.js';
import { Meter } from '../../look/parts.js';
import { MoreButton } from '../parts/buttons.js';
import { useFilters } from '../parts/filters.js';
import { Time } from '../parts/labels.js';
import { Notice, Show } from '../parts/notice.js';
import { changed, navigate, useParameters } from '../state/address.js';
import { api } from '../state/api.js';
import { useLoad } from '../state/load.js';
import { usePlace, useShown } from '../state/place.js';
import { useScrollPlace } from '../state/scroll-place.js';
import { server } from '../state/server.js';
import { FilterNote } from './filter-note.js';
import { knownFolders, rememberFolder } from './known-folders.js';
import { opening } from './links.js';
import { OneFieldForm } from './one-field-form.js';
import { WhySessionCard } from './why-session.js';

const COMMITS_SHOWN = 8;

/** The sessions and turns that wrote a commit, a range or some lines. */
export function WhyView({ target }: { target: string }): JSX.Element {
  const { repo, in: hint } = useParameters();
  const selection = { target, repo, hint, ...useFilters() };
  const [limit, showMore] = useShown('why', selection, 20);
  const loaded = useLoad(
    async (signal) => {
      const parameters = { ...selection, limit, known: knownFolders() };
      const answer = await api<WhyAnswer>('/why', { parameters, signal });
      if (repo && answer.repository) rememberFolder(answer.repository);
      return answer;
    },
    [selection, limit],
  );
  const box = useScrollPlace('why', selection, !loaded.loading);
  const result = loaded.data && 'result' in loaded.data ? loaded.data.result : undefined;
  const [commit] = result?.kind === 'commit' ? result.commits : [];
  return (
    <>
      <header class="item-head file-head">
        <div>
          <h1 class="two-lines">{safeLine(commit ? commitName(commit) : (result?.target ?? target))}</h1>
          {commit && (
            <p class="facts">
              <Time at={commit.authored_at} full />
              <span>{commitShare(commit)}</span>
            </p>
          )}
          {result && result.sessions.length > 1 && <Total result={result} />}
        </div>
        {loaded.data && !server.value?.demo && <RepositoryForm answer={loaded.data} />}
      </header>
      <div ref={box} class="item-body why" tabIndex={-1} aria-busy={loaded.loading}>
        <Show loaded={loaded}>
          {(answer) =>
            'result' in answer ? (
              <Story result={answer.result} repository={answer.repository} selection={selection} onMore={showMore} />
            ) : (
              <Notice icon={FolderSearch} title="This could not be looked up">
                <p>{safeLine(answer.problem)}</p>
                {answer.repository === null && !server.value?.demo && (
                  <p>Name the folder of a clone that has it, in the field above.</p>
                )}
              </Notice>
            )
          }
        </Show>
      </div>
    </>
  );
}

function Total({ result: { sessions, more } }: { result: WhyResult }): JSX.Element {
  const sum = (field: keyof Cost): number => sessions.reduce((total, session) => total + (session[field] ?? 0), 0);
  const turns = counted(sessions.flatMap((session) => session.turns).length, 'turn');
  const cost = {
    cost_usd: sum('cost_usd'),
    estimated_cost_usd: sum('estimated_cost_usd'),
    estimated_calls: sum('estimated_calls'),
    unpriced_calls: sum('unpriced_calls'),
  };
  return (
    <p class="facts">
      <span>{`${turns} in ${more ? 'the largest ' : ''}${counted(sessions.length, 'session')}`}</span>
      {cost.estimated_cost_usd > 0 && <span>{costText(cost)}</span>}
    </p>
  );
}

function RepositoryForm({ answer: { repository, folders } }: { answer: WhyAnswer }): JSX.Element {
  const shown = useParameters().repo ?? repository ?? '';
  return (
    <OneFieldForm
      label="Repository"
      placeholder="Its folder on this machine"
      action="Look there"
      value={shown}
      suggestions={folders}
      onSubmit={(repo) => navigate(changed({ repo }))}
    />
  );
}

interface StoryProps {
  readonly result: WhyResult;
  readonly repository: string | null;
  readonly selection: unknown;
  onMore(): void;
}

function Story({ result, repository, selection, onMore }: StoryProps): JSX.Element {
  const { kind, lines, lines_matched, commits, sessions, more } = result;
  const [allCommits, setAllCommits] = usePlace('commits', selection, false);
  const shares = describeShare(result);
  return (
    <>
      {sessions.length > 0 && shares.length > 0 && (
        <div class="why-share">
          <Meter share={lines_matched / lines} colour="var(--accent-fill)" />
          {shares.map((sentence) => (
            <p key={sentence}>{safeLine(sentence)}</p>
          ))}
        </div>
      )}
      {kind !== 'commit' && commits.length > 0 && (
        <div class="why-commits">
          <ul aria-label="Commits">
            {commits.slice(0, allCommits ? undefined : COMMITS_SHOWN).map((commit) => (
              <CommitLine key={commit.commit} commit={commit} repository={repository} />
            ))}
          </ul>
          {commits.length > COMMITS_SHOWN && (
            <p class="unfold">
              <button type="button" aria-expanded={allCommits} onClick={() => setAllCommits(!allCommits)}>
                {allCommits ? 'Show fewer commits' : `Show all ${counted(commits.length, 'commit')}`}
              </button>
            </p>
          )}
        </div>
      )}
      {sessions.length === 0 && (
        <Notice icon={SearchX} title="No session was found">
          <p>{safeLine(nothingWrote(result))}</p>
        </Notice>
      )}
      {lines_matched < lines && <FilterNote text="Only the sessions that the filters let through are counted." />}
      {inTellingOrder(result).map((session) => (
        <WhySessionCard key={session.session_id} session={session} selection={selection} />
      ))}
      {more && <MoreButton onClick={onMore} />}
      {costNotes(sessions, result).map((note) => (
        <p key={note} class="facts">
          {note}
        </p>
      ))}
    </>
  );
}

function CommitLine({ commit, repository }: { commit: WhyCommit; repository: string | null }): JSX.Element {
  return (
    <li data-place={commit.commit}>
      <a href={opening({ why: commit.commit, in: repository })}>{safeLine(commitName(commit))}</a>
      <span class="facts">
        <span>{commitShare(commit)}</span>
        <Time at={commit.authored_at} />
      </span>
    </li>
  );
}
