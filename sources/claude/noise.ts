/** Types of line that hold no history and tell nothing about the session. Several repeat a prompt or a tool call. */
export const NOISE_TYPES: ReadonlySet<string> = new Set([
  'agent-color',
  'agent-name',
  'agent-setting',
  'api-request',
  'api-request-blob',
  'api-request-route',
  'api-request-shape',
  'atis-latch',
  'call-started',
  // A running total, which forks inherit.
  'cost-state',
  'file-history-snapshot',
  'last-prompt',
  'mode',
  'permission-mode',
  'pr-link',
  'progress',
  'tools-used',
  'worktree-state',
]);

/** Types of line that hold no history, but tell the session's title or when it began. */
export const FACT_TYPES: ReadonlySet<string> = new Set(['ai-title', 'custom-title', 'queue-operation', 'summary']);
