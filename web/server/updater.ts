import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import type { SettingsOptions } from '../../library/settings/settings.js';
import type { UpdateState } from './update-process.js';

/** Does a `run` in a process of its own, so that the server stays quick and small. */
export class Updater {
  readonly #options: SettingsOptions;
  #state: UpdateState = { phase: 'idle' };

  constructor(options: SettingsOptions) {
    this.#options = options;
  }

  get state(): UpdateState {
    return this.#state;
  }

  /** Does nothing while a run is under way. */
  start(): void {
    if (this.#state.phase === 'running') return;
    this.#state = { phase: 'running', progress: null };
    let outcome: UpdateState = { phase: 'failed', error: 'The update ended early. `deja-etl run` shows why.' };
    const finish = (): void => {
      this.#state = outcome;
    };
    const child = fork(createRequire(import.meta.url).resolve('#update-process'), { stdio: 'ignore' });
    child.on('message', (state: UpdateState) => {
      if (state.phase === 'running') this.#state = state;
      else outcome = state;
    });
    child.on('close', finish).on('error', finish).send(this.#options);
  }
}
