import { join } from 'node:path';
import { UserError } from '../../../pipeline/errors.js';
import { fieldsOf, listOf, textOf } from '../../../sources/io/fields.js';
import type { Environment } from '../../../sources/source.js';
import { installFolder } from '../folder.js';
import { NOTICE, ownFile } from '../own-file.js';
import type { Placement } from '../piece.js';
import { readSettingsFile } from '../settings-file.js';
import type { Job } from './job.js';

/** What `install schedule` set up. Without this file, neither `doctor` nor `uninstall` calls a scheduler. */
export interface ScheduleRecord {
  readonly scheduler: string;
  readonly job: Job;
}

export function recordPath(env: Environment): string {
  return join(installFolder(env), 'schedule.json');
}

/** Touched at each start of a job whose scheduler keeps no such time. */
export function startStamp(env: Environment): string {
  return join(installFolder(env), 'schedule.started');
}

export function recordPlacement(record: ScheduleRecord, env: Environment): Placement {
  return { piece: ownFile('job', `${JSON.stringify({ note: NOTICE, ...record }, null, 2)}\n`), path: recordPath(env) };
}

/** Undefined if there is none. Throws a `UserError` that continues the sentence "<path> …". */
export function readRecord(env: Environment): ScheduleRecord | undefined {
  const file = readSettingsFile(recordPath(env));
  if (!file.stats) return undefined;
  const text = (value: unknown): string => {
    if (typeof value !== 'string') throw new UserError('does not describe a job.');
    return value;
  };
  const { scheduler, job } = fieldsOf(parsed(file.text));
  const { launch, flags, variables } = fieldsOf(job);
  const { node, bin, archive, config } = fieldsOf(launch);
  return {
    scheduler: text(scheduler),
    job: {
      launch: { node: text(node), bin: text(bin), archive: text(archive), config: textOf(config) ?? undefined },
      flags: listOf(flags).map(text),
      variables: Object.fromEntries(Object.entries(fieldsOf(variables)).map(([name, value]) => [name, text(value)])),
    },
  };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
