import { counted } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { ExportResult } from '../../../sinks/parquet/exported.js';

export function describeExport(result: ExportResult): string[] {
  const { folder, name, rows, projects, sources, content, months_written, months_unchanged, files_removed } = result;
  const held = `${counted(rows.sessions, 'session')}, ${counted(rows.entries, 'entry')} and ${counted(rows.usage, 'model call')}`;
  const removed = files_removed > 0 ? `, ${counted(files_removed, 'file')} removed` : '';
  return [
    `Exported ${held} to ${folder} as "${name}".`,
    `${counted(months_written.length, 'month')} written, ${months_unchanged} unchanged${removed}. ` +
      `Selection: ${projects.join(', ') || 'all projects'}, from ${sources.join(', ') || 'all sources'}, ${content ? 'with' : 'without'} content.`,
  ].map((line) => safeLine(line));
}
