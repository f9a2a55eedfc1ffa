import yoctoSpinner from 'yocto-spinner';
import { byteSize, grouped } from '../../library/display/format.js';
import type { Progress } from '../../pipeline/run.js';

/** A line on stderr that follows a run. */
export function startProgress(): { update(progress: Progress): void; stop(): void } {
  const spinner = yoctoSpinner({ text: 'Looking for history', handleSignals: false }).start();
  return {
    update({ unitsRead, unitsDue, bytesRead, bytesDue }) {
      spinner.text =
        unitsRead === unitsDue
          ? 'Writing the archive'
          : `Read ${grouped(unitsRead)} of ${grouped(unitsDue)} (${byteSize(bytesRead)} of ${byteSize(bytesDue)})`;
    },
    stop: () => void spinner.stop(),
  };
}
