import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { UserError } from '../../../pipeline/errors.js';
import type { Environment } from '../../../sources/source.js';
import { applyPlan } from '../apply.js';
import { namedIn, withUnusedLauncher } from '../launcher-users.js';
import { ownFile } from '../own-file.js';
import type { Placement } from '../piece.js';
import { type Change, planInstall, planUndo, planUninstall } from '../plan.js';
import { cron } from './cron.js';
import type { Job } from './job.js';
import { launchd } from './launchd.js';
import { readRecord, recordPath, recordPlacement } from './record.js';
import type { Scheduler, Setup } from './scheduler.js';
import { systemd } from './systemd.js';
import { taskScheduler } from './task-scheduler.js';

/** The name of this target. */
export const SCHEDULE = 'schedule';

/** A job in a scheduler, with the files that it takes. */
export interface Schedule {
  readonly scheduler: Scheduler;
  readonly job: Job;
  readonly setup: Setup;
  readonly places: readonly Placement[];
}

/** What will happen to the files and in the scheduler. Making a plan neither writes nor calls the scheduler. */
export interface SchedulePlan {
  readonly scheduler: Scheduler;
  readonly changes: readonly Change[];
  readonly steps: readonly string[];
  /** Returns whether there was anything to do. */
  apply(): boolean;
}

/** The job that `install schedule` set up, or why its record cannot be read. */
export function installedSchedule(env: Environment): { schedule?: Schedule; obstacle?: string } {
  try {
    const record = readRecord(env);
    if (!record) return {};
    const scheduler = schedulersOf(env).find(({ name }) => name === record.scheduler);
    if (!scheduler) throw new UserError(`names ${record.scheduler}, which is no scheduler of this system.`);
    return { schedule: scheduleOf(scheduler, record.job, env) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { obstacle: `${recordPath(env)} ${error.message}` };
  }
}

/** The schedulers that may take the job, best first. A job stays in its scheduler, so that there are never two. */
export function candidateSchedulers(env: Environment): Scheduler[] {
  const { schedule } = installedSchedule(env);
  if (schedule) return [schedule.scheduler];
  const folders = env.variables.PATH?.split(delimiter) ?? [];
  const all = schedulersOf(env);
  const present = all.filter(({ program }) => folders.some((folder) => existsSync(join(folder, program))));
  return present.length > 0 ? present : all;
}

/** The first candidate that is running. The last is not asked: if it fails too, its own message says why. */
export function chooseScheduler(env: Environment): Scheduler {
  return candidateSchedulers(env).reduce((best, next) => (best.isRunning?.(env) === false ? next : best));
}

export function planSchedule(
  scheduler: Scheduler,
  job: Job,
  env: Environment,
  force = false,
  needs: readonly Placement[] = [],
): SchedulePlan {
  const { setup, places } = scheduleOf(scheduler, job, env);
  const changes = planInstall([...needs.map((need) => namedIn(need, [])), ...places], { launch: job.launch, force });
  function apply(): boolean {
    const wasActive = setup.isActive();
    if (changes.every(({ action }) => action === 'none') && wasActive && !setup.flaw?.()) return false;
    applyPlan(changes);
    try {
      setup.add();
    } catch (error) {
      applyPlan(planUndo(changes));
      // A scheduler that reads files may have dropped the earlier job, or have read some of the new ones.
      const outcome = wasActive && setup.files.length > 0 ? ` ${reinstate(setup)}` : '';
      throw error instanceof UserError
        ? new UserError(`${error.message}\nThe files are as they were.${outcome}`)
        : error;
    }
    return true;
  }
  return { scheduler, changes, steps: setup.steps.add, apply };
}

/** Hands the scheduler the files that were put back, and says how that went. */
function reinstate(setup: Setup): string {
  try {
    setup.add();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (!setup.isActive()) return 'The earlier job is off until you next log in, or install it again.';
  }
  return 'The earlier job is still on.';
}

/** Undefined if nothing was scheduled. */
export function planUnschedule(env: Environment): SchedulePlan | undefined {
  const { schedule, obstacle } = installedSchedule(env);
  if (obstacle) throw new UserError(`${obstacle}\nRun \`deja-etl install ${SCHEDULE} --force\`, and then uninstall.`);
  if (!schedule) return undefined;
  const { scheduler, setup, places } = schedule;
  const changes = withUnusedLauncher(planUninstall(places), env);
  function apply(): boolean {
    setup.remove();
    applyPlan(changes);
    return true;
  }
  return { scheduler, changes, steps: setup.steps.remove, apply };
}

function schedulersOf({ platform }: Environment): Scheduler[] {
  if (platform === 'darwin') return [launchd];
  return platform === 'win32' ? [taskScheduler] : [systemd, cron];
}

function scheduleOf(scheduler: Scheduler, job: Job, env: Environment): Schedule {
  const setup = scheduler.setupOf(job, env);
  const files = setup.files.map(({ path, content }) => ({ path, piece: ownFile('job', content) }));
  return { scheduler, job, setup, places: [...files, recordPlacement({ scheduler: scheduler.name, job }, env)] };
}
