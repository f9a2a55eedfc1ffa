import { dialect as claude } from './claude/hook-dialect.js';
import { dialect as codex } from './codex/hook-dialect.js';
import { dialect as copilot } from './copilot/hook-dialect.js';
import type { HookDialect } from './hook-events.js';
import { dialect as opencode } from './opencode/hook-dialect.js';

/** By the names of their sources. They stand apart from the registry, which takes longer to load than most hooks run. */
export const DIALECTS: ReadonlyMap<string, HookDialect> = new Map(Object.entries({ claude, codex, copilot, opencode }));
