/** Types of line that hold no history and tell nothing about the session. Several repeat a prompt or a tool call. */
export const NOISE_TYPES: ReadonlySet<string> = new Set([
  'agent-color',
  'agent-name',
  'agent-setting',
  'api-request',
  'api-request-blob',
  'api-request-route',
  'api-request-shape',
  'artifact-autoreact-ledger',
  'artifact-comment-monitor',
  'atis-latch',
  'attribution-snapshot',
  'bridge-session',
  'call-started',
  'content-replacement',
  // A running total, which forks inherit.
  'cost-state',
  'file-history-delta',
  'file-history-snapshot',
  'fork-context-ref',
  'frame-link',
  'last-prompt',
  'marble-origami-commit',
  'marble-origami-snapshot',
  'mode',
  'permission-mode',
  'pr-link',
  // But for those that relay a sub-agent's line.
  'progress',
  'relocated',
  'speculation-accept',
  'tag',
  'task-summary',
  'tools-used',
]);

/** Types of line that hold no history, but tell the session's title, its checkout or when it began. */
export const FACT_TYPES: ReadonlySet<string> = new Set([
  'ai-title',
  'custom-title',
  'queue-operation',
  'summary',
  'worktree-state',
]);
