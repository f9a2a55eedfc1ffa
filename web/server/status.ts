// `doctor`'s report, with advice that can be followed from the viewer, which takes no root flags.
import { counted } from '../../display/format.js';
import { readLoaded, usualAndLoadedRoots } from '../../library/background/loaded-roots.js';
import { type Diagnosis, diagnose } from '../../library/checks/doctor.js';
import type { Fault, Suggest } from '../../library/checks/fault.js';
import type { Recollection } from '../../library/checks/recollection.js';
import { stampOf } from '../../library/live/basis.js';
import { rootNames } from '../../library/settings/root-names.js';
import { loadSettings, type SettingsOptions } from '../../library/settings/settings.js';
import type { RootOptions } from '../../library/settings/source-choice.js';
import { SOURCE_NAMES } from '../../sources/registry.js';

export interface Status extends Diagnosis {
  /** Why an update has nothing to bring, unless the archive is simply current. */
  readonly lack: Fault | null;
}

/** `foundNothing`: the last update read the stores, and met no session. It then leaves no archive to tell so. */
export async function readStatus(
  options: SettingsOptions,
  suggest: Suggest,
  foundNothing: boolean,
  known: Recollection,
): Promise<Status> {
  const { roots, source } = await whatWasLoaded(options, known);
  const diagnosis = await diagnose({ ...options, ...roots }, suggest, known);
  const lack = lackOf(diagnosis, foundNothing, source);
  // To `doctor`, those roots were named by a flag. A missing archive has a button here.
  const isMoot = ({ code, problem }: Fault): boolean =>
    code === 'no-history' || code === 'no-archive' || (code === 'root-empty' && problem.startsWith('--'));
  return { ...diagnosis, lack, faults: diagnosis.faults.filter((one) => !isMoot(one)) };
}

/** The roots that Update now reads, and a source that gave sessions. What cannot be read is for the diagnosis to tell. */
async function whatWasLoaded(
  options: SettingsOptions,
  known: Recollection,
): Promise<{ roots?: RootOptions; source?: string | undefined }> {
  try {
    const settings = await loadSettings(options);
    const [units, forgotten] = await known.whileSame('loaded', stampOf(settings), () => readLoaded(settings.db));
    const source = units.find((unit) => unit.sessionIds.length > 0)?.source;
    return { roots: usualAndLoadedRoots(settings, units, forgotten), source };
  } catch {
    return {};
  }
}

function lackOf(
  { archive, roots, config, other_stores }: Diagnosis,
  foundNothing: boolean,
  source?: string,
): Fault | null {
  const held = 'sessions' in archive ? archive : { sessions: 0, sessions_excluded: 0, sessions_forgotten: 0 };
  const file = `the config file \`${config.path}\``;
  // An IDE has files for each project, with or without a chat in them.
  if (roots.some(({ sessions, units_due }) => sessions > 0 || (units_due > 0 && !foundNothing))) {
    if (held.sessions > 0) return null;
    if (held.sessions_excluded > 0) {
      const problem = `Every session that was found is of an excluded project, or ran in one.`;
      return { code: 'all-excluded', problem, remedy: `Take a project off "exclude" in ${file}, and update again.` };
    }
    if (held.sessions_forgotten === 0) return null;
    const remedy = 'They stay out for good. The next session with an agent will be loaded.';
    return { code: 'all-forgotten', problem: 'Every session that was found has been forgotten.', remedy };
  }
  const [unread] = other_stores;
  if (unread && held.sessions === 0) {
    return {
      code: 'all-left-out',
      problem: 'The only history here is of a source that is left out.',
      remedy: unread.remedy,
    };
  }
  const { key } = rootNames(
    source ?? (roots.find(({ exists }) => exists) ?? roots[0])?.source ?? SOURCE_NAMES[0] ?? '',
  );
  const naming = `name its folder in ${file}, as in \`{ "${key}": ["FOLDER"] }\`, and update again.`;
  if (held.sessions > 0) {
    return {
      code: 'logs-gone',
      problem: `The agents’ logs are gone from where they were read. The archive keeps its ${counted(held.sessions, 'session')}.`,
      remedy: `If a store has moved, ${naming}`,
    };
  }
  return {
    code: 'no-history',
    problem: 'No history was found on this machine.',
    remedy: `If an agent keeps it in an unusual place, ${naming} \`deja-etl ui --demo\` shows a sample.`,
  };
}
