import type { ReadReport } from '../../../pipeline/read-report.js';
import type { Ending } from '../../calls/action.js';
import { textParts } from '../../decoders/content-text.js';
import { exitCodeOf, fieldsOf, listOf } from '../../io/fields.js';
import type { FileState } from '../../io/files.js';
import { readJsonList } from '../../io/json-list.js';

/** How a tool call went, as the model was told. */
export interface ToldResult {
  readonly ending: Ending;
  /** Why nothing ran or changed; null if the call was carried out. */
  readonly reason: string | null;
  readonly exitCode: number | null;
}

interface LabelledResult extends ToldResult {
  /** Such as `execute_command for 'npm test'`. Empty where results are not labelled. */
  readonly label: string;
}

const LABEL = /^\[(\w+(?: for '[\s\S]{0,4000}?')?)[^\n\]]{0,200}\] Result:\s*/m;
/** How the result of a call begins that was not carried out, or not to its end. */
const REASONS: readonly (readonly [string, Ending])[] = [
  ['The user denied this operation.', 'refused'],
  ['The user denied this operation and provided', 'refused'],
  ['Command execution blocked by CLINE_COMMAND_PERMISSIONS', 'refused'],
  ['Skipping tool due to user rejecting a previous tool.', 'refused'],
  ['Task was interrupted before this tool call could be completed.', 'cancelled'],
  ['Command was cancelled by the user.', 'cancelled'],
  ['Command terminated by signal', 'failed'],
  ['The tool execution failed', 'failed'],
];
const EXIT_CODE = /^Command (?:executed successfully \(exit code |failed with exit code )(-?\d+)/;
const WORKING_FOLDER = /^# Current Working Directory \((.+)\) Files/m;

/** What `api_conversation_history.json` adds to a task: how each call went, and the project. Its text is not kept. */
export class Outcomes {
  projectDir: string | null = null;
  /** A task names its folder again when it is resumed, which can be in another. */
  readonly folders = new Set<string | null>();
  /** By the index of each message; null for the model's own. */
  readonly #results: (LabelledResult[] | null)[] = [];

  constructor(file: FileState, report: ReadReport) {
    for (const { role, content } of readJsonList(file, null, report)) {
      const parts = [...listOf(content).flatMap((block) => textParts(fieldsOf(block).content)), ...textParts(content)];
      const text = parts.join('\n');
      const folder = copyOf(WORKING_FOLDER.exec(text)?.[1]);
      if (this.#results.length === 0) this.projectDir = folder;
      this.folders.add(folder);
      this.#results.push(role === 'user' ? resultsIn(text) : null);
    }
  }

  /**
   * The outcome of a call that was made when the history ended at this index. It is in the next user message, which can
   * hold several, so each is handed out once, to the call whose command or path it names.
   */
  take(index: number | null, subject: string): ToldResult | undefined {
    if (index === null || index < -1) return undefined;
    let at = index + 1;
    while (this.#results[at] === null) at++;
    const results = this.#results[at] ?? [];
    const named = results.findIndex(({ label }) => label.endsWith(`'${subject}'`));
    return results.splice(Math.max(named, 0), 1)[0];
  }
}

function resultsIn(text: string): LabelledResult[] {
  const [unlabelled = '', ...labelled] = text.split(LABEL);
  const parts = labelled.length > 0 ? labelled : ['', unlabelled];
  const results: LabelledResult[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const [label, body = ''] = parts.slice(at, at + 2);
    const exitCode = exitCodeOf(EXIT_CODE.exec(body)?.[1]);
    const [reason = null, ending = exitCode ? 'failed' : 'done'] =
      REASONS.find(([text]) => body.startsWith(text)) ?? [];
    results.push({ label: copyOf(label) ?? '', ending, reason, exitCode });
  }
  return results;
}

/** A slice of a string would keep the whole message in memory. */
function copyOf(slice: string | undefined): string | null {
  return slice === undefined ? null : Buffer.from(slice).toString();
}
