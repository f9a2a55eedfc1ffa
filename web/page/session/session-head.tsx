import type { JSX } from 'preact';
import { safeLine } from '../../../pipeline/safe-text.js';
import type { RelatedSession, SessionMap } from '../../../query/viewer/session-map.js';
import { Time, titleOf } from '../parts/labels.js';
import { link, sessionPath } from '../state/address.js';
import { sourceLabel } from '../state/server.js';

const RELATIONS: Readonly<Record<RelatedSession['relation'], string>> = {
  parent: 'Forked from',
  fork: 'Fork:',
  agent: 'The agent’s own session:',
  chat: 'Started in the chat',
};

export function SessionHead({ map: { session, related } }: { map: SessionMap }): JSX.Element {
  const { project, project_dir, source, agent, ide, model, started_at } = session;
  return (
    <header class="item-head session-head">
      <div>
        <h1 class="two-lines">{titleOf(session)}</h1>
        <p class="facts">
          {project !== null && (
            <a href={link('/sessions', { project })} title={project_dir ?? undefined}>
              {safeLine(project)}
            </a>
          )}
          {[sourceLabel(source), agent, ide, model].map((fact) => fact && <span key={fact}>{safeLine(fact)}</span>)}
          <Time at={started_at} full />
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
    </header>
  );
}
