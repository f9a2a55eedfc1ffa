// The hooks that take a plain payload follow the log of this agent, which has no event after a tool or a compaction.
export { followedSessions as PLAIN_HOOK_AGENT } from './junie/followed.js';
