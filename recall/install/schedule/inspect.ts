import { UserError } from '../../../pipeline/errors.js';
import type { Environment } from '../../../sources/source.js';
import { installLine, pathFaults, type Wiring, type WiringFault } from '../inspect.js';
import { readPlacement } from '../settings-file.js';
import { isLongUnstarted } from './alarm.js';
import { AGENT_VARIABLES, valuesOf } from './job.js';
import { recordPath } from './record.js';
import { installedSchedule, SCHEDULE, type Schedule } from './schedule.js';

type JobProblem = Omit<WiringFault, 'remedy'> & { readonly remedy?: string };

/** The nightly job, if `install` set one up, and what is wrong with it. Only then is a scheduler asked. */
export function inspectSchedule(env: Environment): Wiring[] {
  const { schedule, obstacle } = installedSchedule(env);
  const found = { target: SCHEDULE, piece: 'job', path: recordPath(env), archive: null } as const;
  if (obstacle) {
    const remedy = `Run: ${installLine(SCHEDULE, {}, ['--force'])}`;
    return [{ ...found, faults: [{ code: 'unreadable', problem: obstacle, remedy }] }];
  }
  if (!schedule) return [];
  const { launch, flags } = schedule.job;
  const remedy = `Run: ${installLine(SCHEDULE, launch, flags)}`;
  const problems = [...inFiles(schedule), ...inScheduler(schedule, env), ...inVariables(schedule, env)];
  const faults = [...pathFaults(SCHEDULE, launch, env, flags), ...problems.map((problem) => ({ remedy, ...problem }))];
  return [{ ...found, path: schedule.setup.files[0]?.path ?? found.path, archive: launch.archive, faults }];
}

function inFiles({ places }: Schedule): JobProblem[] {
  return places.map(readPlacement).flatMap(({ path, launches, flaws, obstacle }): readonly JobProblem[] => {
    if (obstacle) return [{ code: 'unreadable', problem: obstacle }];
    return launches ? flaws : [{ code: 'job-missing', problem: `${path} is gone, or was replaced.` }];
  });
}

function inScheduler({ scheduler, setup }: Schedule, env: Environment): JobProblem[] {
  try {
    if (!setup.isActive()) {
      return [{ code: 'job-missing', problem: `${scheduler.name} does not report the job as active.` }];
    }
    const flaw = setup.flaw?.();
    if (flaw) return [{ code: 'outdated', problem: flaw }];
    if (!isLongUnstarted(env)) return [];
    const remedy = `See that the ${scheduler.name} service is running, and starts with the machine.`;
    return [{ code: 'job-missing', problem: `${scheduler.name} has not started the job for days.`, remedy }];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ code: 'unreadable', problem: error.message }];
  }
}

/** A store that was moved after the job was set up would not be read at night. */
function inVariables({ job }: Schedule, env: Environment): JobProblem[] {
  return Object.entries(valuesOf(AGENT_VARIABLES, env))
    .filter(([name, value]) => job.variables[name] !== value)
    .map(([name, value]) => ({ code: 'variable-missing', problem: `${name} is ${value} here, but not in the job.` }));
}
