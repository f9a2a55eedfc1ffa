import { GitBranch } from 'lucide-preact';
import type { JSX } from 'preact';
import { costNotes, costText } from '../../../display/cost.js';
import { cachedTokensOf, compact, tokenDetail, tokensOf } from '../../../display/figures.js';
import { counted } from '../../../display/format.js';
import { PROMPTS_ONLY, titleOf } from '../../../display/session-label.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { RelatedSession, SessionMap } from '../../../query/viewer/session-map.js';
import { Time } from '../parts/labels.js';
import { link, sessionPath } from '../state/address.js';
import { sourceLabel, useIsLive } from '../state/server.js';
import { SessionActions } from './session-actions.js';

const RELATIONS: Readonly<Record<RelatedSession['relation'], string>> = {
  parent: 'Forked from',
  fork: 'Fork:',
  agent: 'The agent’s own session:',
  chat: 'Started in the chat',
};

export function SessionHead({ map }: { map: SessionMap }): JSX.Element {
  const { session, related } = map;
  const { project, project_dir, source, agent, ide, model, git_branch, started_at } = session;
  const isLive = useIsLive()(session.session_id);
  return (
    <header class="item-head session-head">
      <div>
        <h1 class="clip" title={titleOf(session)}>
          {titleOf(session)}
        </h1>
        <p class="facts">
          {isLive && (
            <span>
              <span class="badge good" title="Its agent is at work, and the transcript grows by itself">
                Live
              </span>
            </span>
          )}
          {project !== null && (
            <a href={link('/sessions', { project })} title={project_dir ?? undefined}>
              {safeLine(project)}
            </a>
          )}
          {git_branch !== null && (
            <span title="Branch">
              <GitBranch /> {safeLine(git_branch)}
            </span>
          )}
          {[sourceLabel(source), agent, ide, model].map((fact) => fact && <span key={fact}>{safeLine(fact)}</span>)}
          <Time at={started_at} full />
          <Usage map={map} />
          {session.prompts_only && <span>{PROMPTS_ONLY}</span>}
        </p>
        {related.length > 0 && (
          <p class="facts two-lines">
            {related.map((other) => (
              <span key={other.session_id}>
                {RELATIONS[other.relation]} <a href={sessionPath(other.session_id)}>{titleOf(other)}</a>
              </span>
            ))}
          </p>
        )}
      </div>
      <SessionActions map={map} />
    </header>
  );
}

function Usage({ map }: { map: SessionMap }): JSX.Element | null {
  const { usage } = map;
  if (usage.calls === 0) return null;
  return (
    <>
      <span title={tokenDetail(usage)}>{compact(tokensOf(usage) + cachedTokensOf(usage))} tokens</span>
      {usage.estimated_cost_usd !== null && (
        <span title={costNotes([usage], map).join(' ')}>
          {costText(usage)} {usage.estimated_calls > 0 && 'estimated'}
        </span>
      )}
      {usage.unpriced_calls > 0 && <span>{counted(usage.unpriced_calls, 'call')} without a price</span>}
    </>
  );
}
