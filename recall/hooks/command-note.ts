import type { RestrictedArchive } from '../../library/archive/internal-archive.js';
import { BUDGET } from '../frame.js';
import { failureNote } from './failure-note.js';
import { type Note, SILENCE } from './note.js';

/** Silent unless the command has failed in this project of late. */
export async function commandNote(archive: RestrictedArchive, command: string, project: string): Promise<Note> {
  const record = await archive.commandRecord(command, project);
  if (!record) return SILENCE;
  const { runs, failures, attempt } = record;
  const subject = `This command failed here ${runs === 1 ? 'on its last run' : `in ${failures} of its last ${runs} runs`}`;
  // Unless the command ran again, nothing ties what followed to its failure.
  const tested = attempt?.rerun ? attempt : undefined;
  const steps = tested?.remedies.map(({ path, text }) => ({ path, command: text })) ?? [];
  const rerun = tested?.rerun ? { command: tested.rerun.text } : null;
  const outcome = tested?.outcome ?? 'untested';
  return { text: failureNote(subject, { ...record, steps, rerun, outcome }, BUDGET.tool) };
}
