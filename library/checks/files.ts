import { existsSync, readdirSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { quote } from 'shlex';
import { sideFiles, strayWal } from '../../sinks/duckdb/publish/side-files.js';
import { backgroundFaults } from '../background/outcome.js';
import type { Settings } from '../settings/settings.js';
import type { Fault, Suggest } from './fault.js';

const OTHERS = 0o077;
const OWNER_WRITES = 0o200;

/** What lies beside the archive, and whether there is room for the next snapshot. */
export function sideFileFaults(db: string, suggest: Suggest): Fault[] {
  const faults = backgroundFaults(db, suggest);
  const wal = strayWal(db);
  if (wal) faults.push({ code: wal.code, problem: wal.problem, remedy: wal.remedy });
  const { staging } = sideFiles(db);
  // Taking the lock would show whether a run is going, but could make a run that starts just then fail.
  if (existsSync(staging)) {
    faults.push({
      code: 'staging-left',
      problem: `${staging} exists: a run is going, or one was killed. The archive is whole either way.`,
      remedy: `The next run clears it: ${suggest('run')}`,
    });
  }
  if (existsSync(db)) {
    const { bavail, bsize } = statfsSync(db);
    if (bavail * bsize < statSync(db).size) {
      faults.push({
        code: 'disk-full',
        problem: `The disk of ${db} has no room for the second copy that a run makes.`,
        remedy: 'Free some space, or move the archive and name its new place under "db" in the config file.',
      });
    }
  }
  return faults;
}

/** Who owns and who may read our files. Windows has no such modes. */
export function modeFaults({ db, configPath, redact }: Settings): Fault[] {
  const uid = process.getuid?.();
  if (uid === undefined) return [];
  const faults: Fault[] = [];
  const check = (path: string, forbidden: number, mode: string, problem: string): boolean => {
    const open = existsSync(path) && (statSync(path).mode & forbidden) !== 0;
    if (open) faults.push({ code: 'too-open', problem, remedy: `Run: chmod ${mode} ${quote(path)}` });
    return open;
  };
  if (redact.length > 0) {
    check(
      configPath,
      OTHERS,
      '600',
      `${configPath} is open to other accounts, and its patterns may spell out secrets.`,
    );
  }
  if (!existsSync(db) || !statSync(db).isFile()) return faults;

  if (!check(db, OTHERS, '400', `${db} is open to other accounts.`)) {
    check(db, OWNER_WRITES, '400', `${db} is writable, so a SQL shell that opens it can stop every run.`);
  }
  const folder = dirname(db);
  const ours = [db, ...Object.values(sideFiles(db))];
  const owned = statSync(folder).uid === uid;
  // A folder that has other uses, such as the home folder, may have any mode.
  if (owned && readdirSync(folder).every((name) => name.includes('.duckdb') || ours.includes(`${folder}/${name}`))) {
    check(folder, OTHERS, '700', `The archive's folder ${folder} is open to other accounts.`);
  }
  const foreign = ours.filter((path) => existsSync(path) && statSync(path).uid !== uid);
  if (foreign.length > 0) {
    faults.push({
      code: 'other-owner',
      problem: `Another account owns ${foreign.join(' and ')}, as after a run with sudo.`,
      remedy: `Use that account, or run as root: chown -R ${uid} ${foreign.map(quote).join(' ')}`,
    });
  }
  return faults;
}
