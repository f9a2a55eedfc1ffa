import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { type ResourceLimits, Worker } from 'node:worker_threads';
import { UserError } from './errors.js';

let running = 0;

/** The number of threads that the person has asked for, the main one included. */
export function askedThreads(): number | undefined {
  const text = process.env.DEJA_ETL_THREADS;
  if (!text) return undefined;
  if (!/^(?:[1-9]|1[0-6])$/.test(text)) throw new UserError('DEJA_ETL_THREADS must be a number from 1 to 16.');
  return Number(text);
}

/** The cores that neither the main thread nor a worker of ours has. One thread more would only cost memory. */
export function spareCores(): number {
  return (askedThreads() ?? availableParallelism()) - 1 - running;
}

/**
 * Undefined if the system or Node's permissions allow no further thread. The caller then does the work itself.
 *
 * @param script A name under `imports` in package.json.
 */
export function startWorker(script: string, resourceLimits: ResourceLimits, workerData?: unknown): Worker | undefined {
  const file = createRequire(import.meta.url).resolve(script);
  try {
    // The flags of the calling program, such as --input-type, need not suit a worker.
    const worker = new Worker(file, { execArgv: [], resourceLimits, workerData });
    running++;
    return worker.once('exit', () => running--);
  } catch {
    return undefined;
  }
}
