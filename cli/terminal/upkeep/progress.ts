import yoctoSpinner from 'yocto-spinner';
import { describeProgress } from '../../../display/changes.js';
import type { Progress } from '../../../pipeline/run.js';

/** A line on stderr that follows a run. */
export function startProgress(): { update(progress: Progress): void; stop(): void } {
  const spinner = yoctoSpinner({ text: describeProgress(null), handleSignals: false }).start();
  return {
    update(progress) {
      spinner.text = describeProgress(progress);
    },
    stop: () => void spinner.stop(),
  };
}
