import { UserError } from '../pipeline/errors.js';
import { sentenceList } from '../pipeline/lists.js';
import { air } from './air.js';
import { claude } from './claude/source.js';
import { cline } from './cline/source.js';
import { codex } from './codex/source.js';
import { copilot } from './copilot/source.js';
import { jetbrainsSource } from './jetbrains/source.js';
import { junie } from './junie/source.js';
import { kilo } from './kilo/source.js';
import { opencode } from './opencode/source.js';
import type { Source, WiredAgent } from './source.js';

/** A chat can be handed to an agent whose store another source reads. */
export const jetbrains: Source = jetbrainsSource((id) => SOURCES.find(({ agentIds }) => agentIds.includes(id))?.name);

/** Every source under its name, in the order in which they are read and listed. */
const REGISTRY = {
  junie,
  jetbrains,
  claude,
  codex,
  copilot,
  opencode,
  kilo,
  cline,
} satisfies Record<string, Source>;

export type SourceName = keyof typeof REGISTRY;

export const SOURCES: readonly Source[] = Object.values(REGISTRY);

export const SOURCE_NAMES: readonly string[] = SOURCES.map(({ name }) => name);

export const WIRED_AGENTS: readonly WiredAgent[] = [...SOURCES, air];

/** What the agents add to a checkout's path to name a worktree of it. */
export const WORKTREE_SUFFIXES: readonly RegExp[] = SOURCES.flatMap(({ worktreeSuffix }) => worktreeSuffix ?? []);

/** Undefined for a name that this release does not know, as an imported archive can hold. */
export function findSource(name: string): Source | undefined {
  return SOURCES.find((source) => source.name === name);
}

/** The source that a person named. */
export function requireSource(name: string): Source {
  const source = findSource(name);
  if (source) return source;
  throw new UserError(`There is no source "${name}". The sources are ${sentenceList(SOURCE_NAMES)}.`);
}

/** The session id that an agent's own link stands for. Any other text is returned as it is. */
export function idFromLink(text: string): string {
  for (const { name, linkPrefix } of SOURCES) {
    const nativeId = linkPrefix && text.startsWith(linkPrefix) && text.slice(linkPrefix.length).split(/[/?#]/, 1)[0];
    if (nativeId) return `${name}:${nativeId}`;
  }
  return text;
}
