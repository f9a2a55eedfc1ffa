import { quote } from 'shlex';
import type { Damage } from '../../query/health/damage.js';
import type { Fault, Suggest } from './fault.js';

const IDS_SHOWN = 5;

/** What cannot be taken out of a damaged archive, in whole sentences. */
export function describeLoss({ tables, whole, lost }: Damage): string {
  if (lost === null) return 'Its list of sessions cannot be read, so none can be saved from it.';
  const named = lost.slice(0, IDS_SHOWN).join(', ') + (lost.length > IDS_SHOWN ? ', …' : '');
  const sessions =
    lost.length === 0
      ? 'Every session is whole.'
      : `Sessions that are whole: ${whole.length}. That cannot be read: ${lost.length} (${named}).`;
  const tombstones = tables.includes('barred') || tables.includes('withheld_work');
  return tombstones ? `${sessions} Its list of what was forgotten is lost, so a run can bring that back.` : sessions;
}

export function damageFault(path: string, damage: Damage, suggest: Suggest): Fault {
  const aside = quote(`${path}.damaged`);
  const steps = [
    `mv ${quote(path)} ${aside}`,
    ...(damage.lost === null ? [] : [suggest(`import ${aside}`)]),
    suggest('run'),
  ];
  return {
    code: 'damaged-archive',
    problem: `${path} is damaged, in ${damage.tables.map((table) => `_etl.${table}`).join(', ')}. ${describeLoss(damage)}`,
    remedy: [
      'Make a new archive from what is whole and what the stores still hold. If you have a backup, import that too.',
      ...steps.map((step) => `    ${step}`),
    ].join('\n'),
  };
}
