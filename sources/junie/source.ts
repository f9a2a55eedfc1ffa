import { join } from 'node:path';
import type { Found } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { type Child, childPath, fileState, foldersIn, measured, withRootUnits } from '../io/files.js';
import { flagWords, type Source } from '../source.js';
import { guides } from './guides.js';
import { junieHome } from './home.js';
import { hookWiring } from './hook-wiring.js';
import { liveSessions } from './live.js';
import { readInPart, readSession, type SessionFolder } from './read-session.js';
import { readIndex } from './session-index.js';

/** Junie's `sessions` folder. A unit is one session's folder. */
export const junie: Source & Required<Pick<Source, 'live'>> = {
  name: 'junie',
  label: 'Junie',
  readerVersion: 3,
  rootIs: "Junie's sessions folder",
  rootHolds: 'A Junie root has a folder for each session, with events.jsonl in it.',
  unitIs: 'session folder',
  defaultRoots: liveSessions.defaultRoots,
  variables: ['JUNIE_HOME', 'XDG_CONFIG_HOME', 'APPDATA'],
  agentIds: ['acp.registry.junie', 'junie'],
  records: { usage: true, cost: true, times: true },
  worktreeSuffix: /-junie-wt-\d+(?=[\\/]|$)/,
  linkPrefix: 'junie://sessions/',
  resume: ({ nativeId }) => ({ words: ['junie', ...flagWords('--session-id', nativeId), '--resume'] }),
  live: liveSessions,
  running: { read: ({ log }) => (log ? readInPart(log) : null) },
  guides,
  hooks: hookWiring,
  mcp: {
    paths: (env) => [join(junieHome(env), 'mcp', 'mcp.json')],
    format: 'json',
    keys: ['mcpServers'],
    entry: (command, args) => ({ command, args }),
  },
  discover: async (roots) => roots.flatMap(discoverRoot),
};

function discoverRoot(root: string): Found[] {
  const report = new ReadReport();
  // Folders are listed, because the index lacks many of them.
  let store = root;
  let folders = foldersIn(root, report);
  // People also name Junie's home, or a backup of it. Nothing but its `sessions` is looked at then.
  const inner = folders.find(
    ({ name, path }) => name === 'sessions' && !fileState(childPath(path, 'events.jsonl')).exists,
  );
  if (inner) {
    store = inner.path;
    folders = foldersIn(store, report);
  }
  const index = readIndex(store, report);
  const sessions = folders.flatMap((child) => sessionUnit(root, child, index.get(child.name) ?? {}));
  return withRootUnits([[root, report]], sessions);
}

function sessionUnit(root: string, { name, path }: Child, indexed: SessionFolder['indexed']): Found[] {
  const events = fileState(childPath(path, 'events.jsonl'));
  const state = fileState(childPath(path, 'state.json'));
  if (!events.exists && !state.exists) return [];
  const summary = fileState(childPath(path, 'summary.json'));
  const folder = { name, events, state, summary, indexed };
  return [
    { root, path, ...measured([events, state, summary], indexed), read: (report) => readSession(folder, report) },
  ];
}
