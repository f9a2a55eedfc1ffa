import type { Command } from 'commander';
import { describeChanges } from '../../../display/changes.js';
import { byteSize, counted } from '../../../display/format.js';
import { otherStores } from '../../../library/checks/other-stores.js';
import { rootFlags } from '../../../library/settings/root-names.js';
import type { RunResult } from '../../../library/write/run.js';
import { sentenceList } from '../../../pipeline/lists.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import { findSource, SOURCES } from '../../../sources/registry.js';
import { suggestion } from '../../invocation.js';
import { SQL_EXAMPLES } from '../sql/examples.js';
import { describeExport } from './export-summary.js';

export function runSummary(result: RunResult, command: Command): string[] {
  const archive = safeLine(result.archive);
  const changes = describeChanges(result);
  const exported = result.export ? describeExport(result.export) : [];
  const { passages_embedded: made } = result;
  const embedded = made > 0 ? [`Embedded ${counted(made, 'passage')} for search by meaning.`] : [];
  if (changes === '') return [`Nothing new for ${archive}`, ...exported, ...embedded];
  const seconds = (Date.parse(result.finished_at) - Date.parse(result.started_at)) / 1000;
  const lines = [
    `Read ${byteSize(result.bytes_read)} in ${seconds.toFixed(1)} s: ${changes}.`,
    `Archive: ${archive}`,
    ...newSourceLines(result),
    ...exported,
    ...embedded,
  ];
  if (!process.stdout.isTTY && result.units_unchanged > 0) return lines;
  return [...lines, '', 'Try next:', ...[SQL_EXAMPLES[0], 'list'].map((next) => `  ${suggestion(command, next)}`)];
}

function newSourceLines({ new_sources, roots }: RunResult): string[] {
  return new_sources.map(({ source, sessions }) => {
    const places = roots.filter((root) => root.source === source && root.exists && root.origin !== 'demo');
    const from = places.length > 0 ? ` from ${places.map(({ path }) => safeLine(path)).join(', ')}` : '';
    return `  ${findSource(source)?.label} (${source}): ${counted(sessions, 'session')}${from}`;
  });
}

/** History that the run found and did not read, unless the config file or this very call chose that. */
export async function otherStoreLines({ unread_roots }: RunResult, command: Command): Promise<string[]> {
  const unasked = unread_roots.filter(({ reason, origin }) => reason === 'forgotten' && origin !== 'default');
  if (unasked.length === 0) return [];
  const stores = await otherStores(unasked, (rest) => suggestion(command, rest));
  return [
    ...stores.map(({ source, path }) => `Found ${findSource(source)?.label} history in ${path}, and did not read it.`),
    ...new Set(stores.map(({ remedy }) => remedy)),
  ];
}

export function noHistoryLines({ roots }: RunResult): string[] {
  if (roots.length === 0) return ['No source is left to read. `deja-etl doctor` says why.'];
  const sources = SOURCES.filter(({ name }) => roots.some(({ source }) => source === name));
  const labels = sentenceList(
    sources.map(({ label }) => label),
    'or',
  );
  const existing = sources.filter(({ name }) => roots.some(({ source, exists }) => source === name && exists));
  return [
    `Found no ${labels} history. Looked in:`,
    ...roots.map(({ source, path, exists }) => `  ${source}: ${path}${exists ? '' : ' (not there)'}`),
    ...existing.flatMap(({ rootHolds }) => rootHolds ?? []),
    `Name other places with ${rootFlags(roots)}, or try \`deja-etl run --demo\`.`,
  ];
}
