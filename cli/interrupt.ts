import { warn } from './terminal/output.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Lets a writer clear its staging folder on Ctrl-C, and then dies of the signal, as a shell expects. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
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
      warn('Stopped. The archive is as it was.');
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
