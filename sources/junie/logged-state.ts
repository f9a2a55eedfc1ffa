import { fieldsOf, nonBlankOf, textOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import { type Line, lineText } from '../io/lines.js';

const KIND = 'AgentStateUpdatedEvent';
const HEAD_BYTES = 200;
/** A state can have megabytes, and the first ones name no folder yet. */
const NAMES_A_FOLDER = /currentDirectory\\": ?\\"(?!\\")/;

/** The folder in the first state among these lines that names one. Older builds log their state, and have no file for it. */
export function directoryInState(lines: readonly Line[]): string | null {
  for (const line of lines) {
    if (!line.buffer.toString('latin1', line.start, Math.min(line.end, line.start + HEAD_BYTES)).includes(KIND))
      continue;
    const text = lineText(line);
    if (!NAMES_A_FOLDER.test(text)) continue;
    const { kind, blob } = fieldsOf(fieldsOf(fieldsOf(parseRecord(text)).event).agentEvent);
    const directory = kind === KIND && nonBlankOf(fieldsOf(parseRecord(textOf(blob) ?? '')).currentDirectory);
    if (directory) return directory;
  }
  return null;
}
