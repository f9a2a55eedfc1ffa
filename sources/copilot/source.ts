import { basename, join } from 'node:path';
import type { Found } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { type Child, childPath, fileState, listFolder, measured, withRootUnits } from '../io/files.js';
import { withinReach } from '../io/running-log.js';
import type { Source } from '../source.js';
import { homeOf } from './home.js';
import { hookWiring } from './hook-wiring.js';
import { readSession } from './read-session.js';

const SESSIONS = 'session-state';
const LOG = '.jsonl';

/** GitHub Copilot CLI's home. A unit is one session's log and its `workspace.yaml`. */
export const copilot: Source = {
  name: 'copilot',
  label: 'Copilot CLI',
  readerVersion: 2,
  rootIs: "Copilot CLI's home",
  rootHolds: 'A Copilot CLI root has a folder "session-state", with a folder for each session.',
  unitIs: 'log',
  defaultRoots(env) {
    // Versions of 2025 followed XDG_CONFIG_HOME.
    const { COPILOT_HOME, XDG_CONFIG_HOME } = env.variables;
    return XDG_CONFIG_HOME && !COPILOT_HOME ? [homeOf(env), join(XDG_CONFIG_HOME, '.copilot')] : [homeOf(env)];
  },
  variables: ['COPILOT_HOME', 'XDG_CONFIG_HOME'],
  // The second is Copilot's language server, which writes to the same store.
  agentIds: ['acp.registry.github-copilot-cli', 'acp.registry.github-copilot'],
  records: { usage: true, cost: true, times: true },
  resume: ({ nativeId }) => ({ words: ['copilot', `--resume=${nativeId}`] }),
  hooks: hookWiring,
  running: {
    read({ session: id }, env) {
      const events = withinReach(id && join(homeOf(env), SESSIONS, basename(id), 'events.jsonl'));
      if (!events || id === null) return null;
      return { batches: readSession({ id, events, workspace: null }, new ReadReport()), isWhole: !events.excerpt };
    },
  },
  mcp: {
    paths: (env) => [join(homeOf(env), 'mcp-config.json')],
    format: 'json',
    keys: ['mcpServers'],
    entry: (command, args) => ({ type: 'local', command, args, tools: ['*'] }),
  },
  discover: async (roots) => roots.flatMap(discoverRoot),
};

function discoverRoot(root: string): Found[] {
  const report = new ReadReport();
  // People also name `session-state` itself, or a copy of it under another name.
  const children = listFolder(root, report);
  const inner = children.find(({ name, isFolder }) => isFolder && name === SESSIONS);
  let sessions = inner ? listFolder(inner.path, report) : children;
  // Only there is a loose .jsonl file known to be a session.
  if (!inner && basename(root) !== SESSIONS) sessions = sessions.filter(({ isFolder }) => isFolder);
  const units = sessions.flatMap((child) => sessionUnit(root, child));
  return withRootUnits([[root, report]], units);
}

/** A session is a folder, or in early versions a log by itself. */
function sessionUnit(root: string, { name, path, isFolder }: Child): Found[] {
  if (!isFolder && !name.endsWith(LOG)) return [];
  const events = fileState(isFolder ? childPath(path, 'events.jsonl') : path);
  if (!events.exists) return [];
  const workspace = isFolder ? fileState(childPath(path, 'workspace.yaml')) : null;
  const id = isFolder ? name : name.slice(0, -LOG.length);
  const files = measured(workspace ? [events, workspace] : [events]);
  return [{ root, path, name, ...files, read: (report) => readSession({ id, events, workspace }, report) }];
}
