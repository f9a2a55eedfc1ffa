import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { lowerPriority } from '../../library/background/request.js';
import type { SettingsOptions } from '../../library/settings/settings.js';
import type { UpdateJob, UpdateMessage, UpdateState } from './update-process.js';

/** Does a `run` in a process of its own, so that the server stays quick and small. The last state comes once it has ended. */
export function startUpdate(job: UpdateJob, onState: (state: UpdateMessage) => void): void {
  let outcome: UpdateMessage | undefined = {
    phase: 'failed',
    error: 'The update ended early. `deja-etl run` shows why.',
  };
  const finish = (): void => {
    if (outcome) onState(outcome);
    outcome = undefined;
  };
  const child = fork(createRequire(import.meta.url).resolve('#update-process'), { stdio: 'ignore' });
  if (job.inBackground) lowerPriority(child);
  child.on('message', (state: UpdateMessage) => {
    if (state.phase === 'running') onState(state);
    else outcome = state;
  });
  child.on('close', finish).on('error', finish).send(job);
}

/** The run that the person has asked for. */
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
    startUpdate({ options: this.#options, inBackground: false }, (state) => {
      if (state.phase !== 'kept up' && state.phase !== 'left') this.#state = state;
    });
  }
}
