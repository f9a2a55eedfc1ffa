import { modelState } from '../../search/meaning/model-state.js';
import type { EmbedResult } from '../write/embed.js';
import type { Fault, Suggest } from './fault.js';

/** The counts are of passages, and null without a model or an archive. */
export interface MeaningReport {
  readonly state: 'off' | 'on' | 'damaged';
  readonly path: string;
  readonly embedded: number | null;
  readonly waiting: number | null;
}

export function checkMeaning(
  path: string,
  passages: EmbedResult | undefined,
  suggest: Suggest,
): { report: MeaningReport; faults: Fault[] } {
  const found = modelState(path, { verify: true });
  const state = found.state === 'absent' ? 'off' : found.state;
  const report: MeaningReport = { state, path, embedded: null, waiting: null, ...passages };
  if (found.state !== 'damaged') return { report, faults: [] };
  const problem = `The model in ${path} cannot be used (${found.cause}), so searches go by words alone.`;
  return { report, faults: [{ code: 'damaged-model', problem, remedy: `Run: ${suggest('install meaning')}` }] };
}
