// The hooks that take a plain payload follow the log of this agent, which has no event after a tool or a compaction.
export { liveSessions as PLAIN_HOOK_AGENT } from './junie/live.js';
