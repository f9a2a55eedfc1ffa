import { quote } from 'shlex';
import { counted } from '../../display/format.js';
import { messageOf } from '../../pipeline/errors.js';
import type { Damage } from '../../query/health/damage.js';
import { isDuckDbError } from '../../sinks/duckdb/errors.js';
import type { Fault, Suggest } from './fault.js';

const IDS_SHOWN = 5;

/** What cannot be taken out of a damaged archive, in whole sentences. */
export function describeLoss({ tables, whole, lost }: Damage): string {
  const tombstones = tables.includes('barred') || tables.includes('withheld_work');
  const forgotten = tombstones ? ' Its list of what was forgotten is lost, so a run can bring that back.' : '';
  if (lost === null) return `Its list of sessions cannot be read, so none can be saved from it.${forgotten}`;
  if (lost.length === 0) return `Every session is whole.${forgotten}`;
  const named = lost.slice(0, IDS_SHOWN).join(', ') + (lost.length > IDS_SHOWN ? ', …' : '');
  return `Of its ${counted(whole.length + lost.length, 'session')}, ${lost.length} cannot be read: ${named}.${forgotten}`;
}

/** For a command that ran into a damaged block. Undefined for any other error. */
export function describeCorruption(error: unknown): string | undefined {
  return isDuckDbError(error, 'corrupt')
    ? `The archive is damaged, and was left as it is. \`deja-etl doctor\` says what can be saved, and how.\n${messageOf(error)}`
    : undefined;
}

export function damageFault(path: string, damage: Damage, suggest: Suggest): Fault {
  const aside = quote(`${path}.damaged`);
  const steps = [`mv ${quote(path)} ${aside}`, suggest(`import ${aside}`), suggest('run')];
  return {
    code: 'damaged-archive',
    problem: `${path} is damaged, in ${damage.tables.map((table) => `_etl.${table}`).join(', ')}. ${describeLoss(damage)}`,
    remedy: [
      'Make a new archive from what is whole and what the stores still hold. If you have a backup, import that too.',
      ...steps.map((step) => `    ${step}`),
    ].join('\n'),
  };
}
