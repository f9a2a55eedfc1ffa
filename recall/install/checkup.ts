import type { Environment } from '../../sources/source.js';
import { eachOnce, inspectWiring, type Wiring } from './inspect.js';
import { inspectSchedule } from './schedule/inspect.js';

/** What `doctor` says of all that `install` wrote. */
export interface InstallCheckup {
  readonly wiring: readonly Omit<Wiring, 'faults'>[];
  readonly faults: readonly { readonly code: string; readonly problem: string; readonly remedy: string }[];
}

export function checkInstalled(env: Environment): InstallCheckup {
  const pieces = [...inspectWiring(env), ...inspectSchedule(env)];
  const faults = pieces.flatMap(({ target, piece, faults }) =>
    faults.map(({ code, problem, remedy }) => {
      const subject = piece === 'job' ? 'The nightly run' : `Recall in ${target}`;
      const state = code === 'outdated' || code === 'variable-missing' ? 'out of date' : 'broken';
      return { code: `wiring-${code}`, problem: `${subject} is ${state}. ${problem}`, remedy };
    }),
  );
  return {
    wiring: pieces.map(({ target, piece, path, archive }) => ({ target, piece, path, archive })),
    faults: eachOnce(faults),
  };
}
