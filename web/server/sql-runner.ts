import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { HTTPException } from 'hono/http-exception';
import { UserError } from '../../pipeline/errors.js';
import { clearAbandoned } from '../../pipeline/paths/scratch-folder.js';
import { SQL_LIMITS } from './sql-limits.js';
import type { SqlAnswer, SqlJob } from './sql-process.js';

let running = 0;

/**
 * Runs a person's SQL in a process of its own, and returns the body of the reply. So a query cannot change a setting
 * of another request, take the server's threads or memory, or outlast its time.
 */
export async function runSql(job: SqlJob, signal: AbortSignal): Promise<string> {
  if (running >= SQL_LIMITS.atOnce) {
    throw new HTTPException(429, { message: `${running} queries are running. Cancel one, or wait for it.` });
  }
  const child = fork(createRequire(import.meta.url).resolve('#sql-process'), {
    stdio: 'ignore',
    serialization: 'advanced',
  });
  // It is killed, perhaps with an upgraded copy of the archive, which on Windows nothing else would remove so soon.
  child.once('exit', () => clearAbandoned());
  let timer: NodeJS.Timeout | undefined;
  running++;
  try {
    return await new Promise<string>((resolve, reject) => {
      const fail = (message: string): void => reject(new UserError(message));
      const tooLong = `The query was stopped after ${SQL_LIMITS.seconds} s. \`deja-etl sql\` has no time limit.`;
      timer = setTimeout(fail, SQL_LIMITS.seconds * 1000, tooLong);
      signal.addEventListener('abort', () => fail('The query was cancelled.'));
      child.on('message', (answer: SqlAnswer) => ('body' in answer ? resolve(answer.body) : fail(answer.error)));
      child.on('exit', () => fail(`The query was stopped. It may take at most ${SQL_LIMITS.memoryMib} MiB of memory.`));
      child.on('error', reject);
      child.send(job);
    });
  } finally {
    running--;
    clearTimeout(timer);
    if (child.connected) child.disconnect();
  }
}
