import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import type { SettingsOptions } from '../../library/settings/settings.js';
import { startUpdate } from './updater.js';

/** A small archive needs no rest, but each run makes every open view load again. */
const GAP_MS = 3000;
const RETRY_MS = 60_000;

/** Keeps the archive current with runs in the background, one at a time. They take their turns with the hooks' runs. */
export class Upkeep {
  readonly #options: SettingsOptions & { readonly db: string };
  #due: string | null = null;
  /** What a run has had its try at. A log that cannot be read stays due, and must not start run after run. */
  #tried: string | null = null;
  #isBusy = false;
  #failure: string | null = null;

  constructor(options: SettingsOptions & { readonly db: string }) {
    this.#options = options;
  }

  /** Why the archive lags behind the logs. */
  get fault(): string | null {
    return this.#due === null ? null : this.#failure;
  }

  /** Whether a run is on its way, or has just ended. */
  get isBusy(): boolean {
    return this.#isBusy;
  }

  want(due: string | null): void {
    this.#due = due;
    if (due === null) this.#tried = null;
    if (this.#isBusy || due === null || due === this.#tried) return;
    this.#failure = whyUnwritable(dirname(this.#options.db));
    if (this.#failure) return;
    this.#isBusy = true;
    startUpdate({ options: this.#options, inBackground: true }, (state) => {
      if (state.phase === 'running') return;
      // The other viewer may be closed before its run.
      if (state.phase !== 'left') this.#tried = due;
      if (state.phase === 'failed') this.#failure = state.error;
      setTimeout(
        () => {
          this.#isBusy = false;
          this.want(this.#due);
        },
        state.phase === 'left' ? RETRY_MS : GAP_MS,
      ).unref();
    });
  }
}

function whyUnwritable(folder: string): string | null {
  try {
    accessSync(folder, constants.W_OK);
    return null;
  } catch {
    return `Its folder \`${folder}\` cannot be written. The latest sessions follow their logs all the same. To search them too, make it writable, or name a copy with --db.`;
  }
}
