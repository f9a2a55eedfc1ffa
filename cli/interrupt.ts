import type { Embedded } from '../library/write/run.js';
import { warn } from './terminal/output.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** For work that was stopped after it had changed the archive. Its message is what to say. */
class StoppedLate extends Error {}

/** A signal that comes while passages are embedded does not fail the write before it. It must still end the process. */
export function endIfStopped<Result extends Embedded>(result: Result, signal: AbortSignal): Result {
  if (!signal.aborted || result.embedding_error === null) return result;
  throw new StoppedLate('Stopped. The history is loaded, and the next run embeds the rest.');
}

/** Lets a writer clear its staging folder on Ctrl-C, and then dies of the signal, as a shell expects. */
export async function interruptible<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  ifStopped = 'Stopped. The archive is as it was.',
): Promise<Result> {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const stopListening = (): void => {
    for (const name of SIGNALS) process.off(name, onSignal);
  };
  const onSignal = (name: NodeJS.Signals): void => {
    received = name;
    // A second signal ends the process at once.
    stopListening();
    controller.abort();
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await work(controller.signal);
  } catch (error) {
    if (received) {
      warn(error instanceof StoppedLate ? error.message : ifStopped);
      process.kill(process.pid, received);
    }
    throw error;
  } finally {
    stopListening();
  }
}

/** Only on a terminal, since a scheduler mails whatever is written. */
export function tellOfWait(holder: string): void {
  if (process.stderr.isTTY)
    warn(`The archive is being written by ${holder}. Waiting for up to a minute; Ctrl-C stops.`);
}
