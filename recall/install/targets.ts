import { resolve } from 'node:path';
import { UserError } from '../../pipeline/errors.js';
import { sentenceList } from '../../pipeline/lists.js';
import { WIRED_AGENTS } from '../../sources/registry.js';
import type { Environment, Guide, McpConfigFile, WiredAgent } from '../../sources/source.js';
import { hookEntries } from './hook-entries.js';
import { hookPlugin } from './hook-plugin.js';
import { NOTICE, ownFile } from './own-file.js';
import type { Placement } from './piece.js';
import { rulesBlock } from './rules-block.js';
import { serverEntry } from './server-entry.js';

/** An agent that `install` can wire. */
export interface Target {
  readonly name: string;
  /** What to restart afterwards. */
  readonly label: string;
  /** For the help. */
  readonly gives: string;
  /** The target that this one adds hooks to. */
  readonly extends?: string;
  places(env: Environment): Placement[];
}

/** Every agent that says where it lists MCP servers is a target, and one with hooks is two. */
export const TARGETS: readonly Target[] = WIRED_AGENTS.flatMap((agent) => {
  const { name, label, mcp, guides, hooks } = agent;
  if (!mcp) return [];
  const placesWith = (which: 'all' | 'present') => (env: Environment) => [
    ...serverPlaces(mcp, env),
    ...(guides?.files(env, NOTICE).map(guidePlace) ?? []),
    ...hookPlaces(agent, which, env),
  ];
  const gives = `${sentenceList(['the deja tool', ...(guides?.gives ?? [])])}, for ${label}`;
  // The plain target repairs the hooks that it finds, or they and the server would start different programs.
  const plain: Target = { name, label, gives, places: placesWith('present') };
  const auto: Target = {
    name: `${name}-auto`,
    label,
    gives: 'the same, and hooks that recall unasked',
    extends: name,
    places: placesWith('all'),
  };
  return hooks ? [plain, auto] : plain;
});

export function requireTarget(name: string): Target {
  const target = TARGETS.find((each) => each.name === name);
  if (!target) throw new UserError(`There is no target "${name}".`);
  return target;
}

/** Every file in which a target may have something of ours. */
export function placesOf(target: Target, env: Environment): Placement[] {
  // An agent's variable may hold a relative path.
  return target.places(env).map((place) => ({ ...place, path: resolve(place.path) }));
}

function serverPlaces(mcp: McpConfigFile, env: Environment): Placement[] {
  const piece = serverEntry(mcp);
  const paths = mcp.paths(env);
  const others = mcp.otherPaths?.(env).filter((path) => !paths.includes(path)) ?? [];
  return [...paths.map((path) => ({ piece, path })), ...others.map((path) => ({ piece, path, repairOnly: true }))];
}

function guidePlace({ kind, path, text }: Guide): Placement {
  return {
    piece: kind === 'rules' ? rulesBlock(text) : ownFile(kind, text, kind === 'skill' ? 'folder' : 'file'),
    path,
  };
}

function hookPlaces({ label, hooks }: WiredAgent, which: 'all' | 'present', env: Environment): Placement[] {
  if (!hooks) return [];
  const piece = hooks.shape === 'plugin' ? hookPlugin(hooks) : hookEntries(hooks, label, which, env);
  return [{ piece, path: hooks.path(env), repairOnly: which === 'present' }];
}
