import { safeLine } from '../pipeline/text/safe-text.js';
import type { TranscriptSession } from '../query/sessions/results.js';
import { costText } from './cost.js';
import { counted, localMinute } from './format.js';

export const PROMPTS_ONLY = "Only the prompts are known, from the agent's prompt history";

/** On one line, and safe for a terminal. */
export function titleOf({ title }: { readonly title?: string | null }): string {
  return safeLine(title ?? '') || 'Untitled';
}

/** What to say under a session's title. */
export function sessionFacts(session: TranscriptSession): string[] {
  const { session_id, project_dir, project, ide, agent, model, started_at, entry_count, twin_id } = session;
  const { git_branch, forked_from } = session;
  const place = [project_dir ?? project, git_branch && `branch ${git_branch}`];
  const facts = [started_at && localMinute(started_at), ...place, ide, agent, model];
  const cost = session.estimated_cost_usd !== null && costText(session);
  return [
    session_id,
    [...facts, counted(entry_count, 'entry'), cost].filter(Boolean).join(' · '),
    ...(session.prompts_only ? [PROMPTS_ONLY] : []),
    ...(forked_from ? [`Forked from ${forked_from}`] : []),
    ...(twin_id ? [`This is the IDE's copy. The agent's own session is ${twin_id}`] : []),
  ];
}
