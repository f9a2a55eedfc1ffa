import { type Fields, fieldsOf, textOf } from '../io/fields.js';

/** Agent events that hold no history. */
export const NOISE_KINDS: ReadonlySet<string> = new Set([
  // These two hold the environment, which must never be stored.
  'EnvironmentVariablesUpdatedEvent',
  'AgentStateUpdatedEvent',
  // The patch restates the edits.
  'AgentPatchCreatedEvent',
  'AgentCurrentStatusUpdatedEvent',
  'AgentStartedEvent',
  'AuthorizationAvailabilityEvent',
  'AvailablePullRequestsEvent',
  'ContextWindowReportEvent',
  'NextPromptSuggestionEvent',
  'TipSuggestionCreatedEvent',
]);

/** Top-level events that hold no history. */
export const IDLE_KINDS: ReadonlySet<string> = new Set([
  // The snapshot restates the usage events.
  'SessionCostTrajectorySnapshotEvent',
  'CancelAgentEvent',
  'PlanReviewResolvedEvent',
  'SendToAgentEvent',
  'SessionModelEffortSetEvent',
  'SkillsStatusEvent',
  'TaskContinueStopped',
  'TaskState',
]);

export function isNoise(record: Fields): boolean {
  return (
    record.kind === 'SessionA2uxEvent' &&
    NOISE_KINDS.has(textOf(fieldsOf(fieldsOf(record.event).agentEvent).kind) ?? '')
  );
}
