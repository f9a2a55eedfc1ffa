// Does once what every search would otherwise do again when it loads the model.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../../pipeline/errors.js';
import { FILES } from '../../../search/meaning/model-state.js';
import { failureOf } from './program.js';

/** Up to `extended`, the result does not depend on the processor. */
const OPTIMISE = `
const fail = (error) => { console.error(error.message); process.exitCode = 1; };
try {
  require('onnxruntime-node').InferenceSession.create('${FILES.model}', {
    graphOptimizationLevel: 'extended',
    optimizedModelFilePath: '${FILES.preparedModel}',
    extra: { session: { save_model_format: 'ORT' } },
  }).catch(fail);
} catch (error) { fail(error); }`;

export async function prepare(folder: string, signal: AbortSignal): Promise<void> {
  splitTokenizer(folder);
  // In a process of its own: the runtime may crash on this system, and Windows cannot move a library that is loaded.
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: '1' };
  const args = ['--input-type=commonjs', '--eval', OPTIMISE];
  const failure = await failureOf(process.execPath, args, { cwd: folder, env, signal });
  if (failure === null) return;
  const hint = process.platform === 'linux' ? '\nIt needs a recent glibc, which Alpine lacks.' : '';
  throw new UserError(`The model's runtime does not work on this system:\n${failure}${hint}`);
}

function splitTokenizer(folder: string): void {
  const whole: { model: { vocab: Record<string, number>; unk_token: string } } = JSON.parse(
    readFileSync(join(folder, FILES.tokenizer), 'utf8'),
  );
  const { vocab, unk_token } = whole.model;
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(vocab)) tokens[id] = token;
  writeFileSync(join(folder, FILES.vocabulary), tokens.join('\n'));
  const rules = { ...whole, model: { ...whole.model, vocab: { [unk_token]: vocab[unk_token] } } };
  writeFileSync(join(folder, FILES.tokenizerRules), JSON.stringify(rules));
}
