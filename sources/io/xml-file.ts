import type { ReadReport } from '../../pipeline/read-report.js';
import { type FileState, readWhole } from './files.js';
import { MAX_XML_BYTES } from './limits.js';

/**
 * The text of an IDE settings file, if it holds `marker`. Most workspace files hold no chat, and a byte search spares
 * them the parser. A file without the closing tag of its `root` is reported either way: it may have lost the marker.
 */
export function readXmlFile(file: FileState, root: string, marker: string, report: ReadReport): string | null {
  const bytes = readWhole(file, MAX_XML_BYTES, report);
  if (!bytes) return null;
  report.projectUnread ||= bytes.length === 0;
  if (bytes.lastIndexOf(`</${root}`) < 0 && !holdsNothing(bytes.toString(), root)) {
    report.damage(file.path, null, 'cut-xml', `no closing </${root}>: the file is cut short, or is not XML in UTF-8`);
  }
  return bytes.includes(marker) ? bytes.toString() : null;
}

function holdsNothing(text: string, root: string): boolean {
  const rest = text.trim();
  return rest === '' || (rest.endsWith('/>') && rest.startsWith(`<${root}`, rest.lastIndexOf('<')));
}
