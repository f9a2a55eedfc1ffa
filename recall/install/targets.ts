import { join, resolve } from 'node:path';
import { UserError } from '../../pipeline/errors.js';
import { junie } from '../../sources/junie/source.js';
import { SOURCES } from '../../sources/registry.js';
import type { Environment, McpConfigFile } from '../../sources/source.js';
import { juniePlaces } from './junie/places.js';
import type { Placement } from './piece.js';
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

type Agent = Pick<Target, 'name' | 'label'> & { readonly mcp?: McpConfigFile };

/** Air is no source: the agents that it runs keep the history. It passes these servers on to them. */
const AIR: Agent = {
  name: 'air',
  label: 'JetBrains Air',
  mcp: {
    paths: ({ home }) => [join(home, '.jetbrains', 'mcp', 'mcp.json')],
    format: 'json',
    keys: ['mcpServers'],
    entry: (command, args) => ({ command, args }),
  },
};

/** Every source that says where its agent lists MCP servers is a target. */
export const TARGETS: readonly Target[] = [...SOURCES, AIR].flatMap(({ name, label, mcp }: Agent) => {
  if (!mcp) return [];
  const target: Target = { name, label, gives: `the deja tool, for ${label}`, places: (env) => serverPlaces(mcp, env) };
  return name === junie.name ? junieTargets(target) : target;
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

/** Plain `junie` repairs the hooks that it finds, or they and the server would start different programs. */
function junieTargets(server: Target): Target[] {
  return [
    {
      ...server,
      gives: 'the deja tool, the /deja command, a skill and a few rules',
      places: (env) => [...server.places(env), ...juniePlaces(env, 'present')],
    },
    {
      ...server,
      name: `${server.name}-auto`,
      gives: "the same, and hooks that recall unasked in Junie's CLI",
      extends: server.name,
      places: (env) => [...server.places(env), ...juniePlaces(env, 'all')],
    },
  ];
}
