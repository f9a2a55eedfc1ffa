import { join } from 'node:path';
import { junieHome } from '../../../sources/junie/home.js';
import type { Environment } from '../../../sources/source.js';
import { ownFile } from '../own-file.js';
import type { Placement } from '../piece.js';
import { hookEntries } from './hook-entries.js';
import { rulesBlock } from './rules-block.js';
import { COMMAND, SKILL, SKILL_NAME } from './texts.js';

/**
 * What Junie takes besides the MCP server. Hooks that are `present` are repaired, and none is added.
 * These are user-level files: Junie reads a project's `.junie/` only once it is trusted.
 */
export function juniePlaces(env: Environment, hooks: 'all' | 'present'): Placement[] {
  const home = junieHome(env);
  return [
    { piece: ownFile('command', COMMAND), path: join(home, 'commands', 'deja.md') },
    { piece: ownFile('skill', SKILL, 'folder'), path: join(env.home, '.agents', 'skills', SKILL_NAME, 'SKILL.md') },
    { piece: rulesBlock, path: join(home, 'AGENTS.md') },
    { piece: hookEntries(hooks, env.platform), path: join(home, 'config.json'), repairOnly: hooks === 'present' },
  ];
}
