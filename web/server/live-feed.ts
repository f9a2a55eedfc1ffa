import { type ChildProcess, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { type LiveReport, WANTED_MS } from '../../library/live/report.js';
import type { SettingsOptions } from '../../library/settings/settings.js';
import type { Want } from './live-process.js';

/** A request waits this long at most for a report. After that it is answered from the archive. */
const PATIENCE_MS = 1500;
const RESTART_MS = 30_000;
const ENDED = 'The process that follows the logs has ended, perhaps for lack of memory. It starts again shortly.';

/** Runs the process that follows the logs, and tells it whether anybody is looking. */
export class LiveFeed {
  readonly #options: SettingsOptions;
  readonly #onReport: (report: LiveReport) => boolean;
  #child: ChildProcess | undefined;
  #wantedAt = 0;
  #awaited: { readonly report: Promise<unknown>; arrive(): void } | undefined;

  /** `onReport` says whether the report still holds. */
  constructor(options: SettingsOptions, onReport: (report: LiveReport) => boolean) {
    this.#options = options;
    this.#onReport = onReport;
    this.#start();
  }

  /** Says that somebody is looking. The last report is no good if it `isVoid`, or if nobody has looked for a while. */
  want(isVoid: boolean): void {
    const quietMs = Date.now() - this.#wantedAt;
    const needsReport = !this.#awaited && (isVoid || quietMs > WANTED_MS * 0.9);
    if (!this.#child || (!needsReport && quietMs < WANTED_MS / 3)) return;
    this.#wantedAt = Date.now();
    if (needsReport) this.#awaitReport();
    this.#send(needsReport ? 'look' : 'go on');
  }

  /** Settles when the report that is on its way has come, or has taken too long. */
  async caughtUp(): Promise<void> {
    await this.#awaited?.report;
  }

  #send(want: Want): void {
    this.#child?.send(want, () => {});
  }

  #awaitReport(): void {
    let arrive = (): void => {};
    const arrived = new Promise<void>((resolve) => {
      arrive = resolve;
    });
    this.#awaited = { report: Promise.race([arrived, sleep(PATIENCE_MS, undefined, { ref: false })]), arrive };
  }

  #start(): void {
    const script = createRequire(import.meta.url).resolve('#live-process');
    const child = fork(script, [JSON.stringify(this.#options)], { stdio: 'ignore' });
    const take = (report: LiveReport): void => {
      if (this.#onReport(report) || !this.#child) {
        this.#awaited?.arrive();
        this.#awaited = undefined;
      } else this.#send('look');
    };
    const restart = (): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      take({ stamp: '', file: null, revisions: {}, activeAt: {}, due: null, fault: ENDED });
      setTimeout(() => this.#start(), RESTART_MS).unref();
    };
    // A server that cannot listen must be free to exit.
    child.on('message', take).on('close', restart).on('error', restart).unref();
    child.channel?.unref();
    this.#child = child;
    this.#wantedAt = Date.now();
    this.#awaitReport();
  }
}
