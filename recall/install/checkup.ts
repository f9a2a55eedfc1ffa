import type { Environment } from '../../sources/source.js';
import { eachOnce, inspectWiring, type Wiring, type WiringFault } from './inspect.js';
import { inspectSchedule } from './schedule/inspect.js';

/** What `doctor` says of all that `install` wrote. */
export interface InstallCheckup {
  readonly wiring: readonly Omit<Wiring, 'faults'>[];
  readonly faults: readonly { readonly code: string; readonly problem: string; readonly remedy: string }[];
}

const STATES: Partial<Record<WiringFault['code'], string>> = {
  outdated: 'out of date',
  'variable-missing': 'out of date',
  unapproved: 'waiting for you',
};

export function checkInstalled(env: Environment): InstallCheckup {
  const pieces = [...inspectWiring(env), ...inspectSchedule(env)];
  const faults = pieces.flatMap(({ target, piece, faults }) =>
    faults.map(({ code, problem, remedy }) => {
      const subject = piece === 'job' ? 'The nightly run' : `Recall in ${target}`;
      return { code: `wiring-${code}`, problem: `${subject} is ${STATES[code] ?? 'broken'}. ${problem}`, remedy };
    }),
  );
  return {
    wiring: pieces.map(({ target, piece, path, archive }) => ({ target, piece, path, archive })),
    faults: eachOnce(faults),
  };
}
