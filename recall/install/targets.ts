import { join } from 'node:path';
import type { Homes } from './homes.js';
import { hookEntries } from './hook-entries.js';
import { commandFile, skillFile } from './own-file.js';
import type { Piece } from './piece.js';
import { rulesBlock } from './rules-block.js';
import { serverEntry } from './server-entry.js';
import { SKILL_NAME } from './texts.js';

export const TARGETS = ['junie', 'junie-auto', 'jetbrains'] as const;
export type Target = (typeof TARGETS)[number];

export interface Place {
  readonly piece: Piece;
  readonly path: string;
}

/** User-level files only: Junie reads a project's `.junie/` only once it is trusted. */
export function placesOf(target: Target, homes: Homes): Place[] {
  switch (target) {
    case 'junie':
      return [
        { piece: serverEntry, path: join(homes.junie, 'mcp', 'mcp.json') },
        { piece: commandFile, path: join(homes.junie, 'commands', 'deja.md') },
        { piece: skillFile, path: join(homes.user, '.agents', 'skills', SKILL_NAME, 'SKILL.md') },
        { piece: rulesBlock, path: join(homes.junie, 'AGENTS.md') },
      ];
    case 'junie-auto':
      return [...placesOf('junie', homes), { piece: hookEntries, path: join(homes.junie, 'config.json') }];
    case 'jetbrains':
      return [{ piece: serverEntry, path: join(homes.user, '.ai', 'mcp', 'mcp.json') }];
  }
}
