// `install meaning` and `uninstall meaning`.
import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import yoctoSpinner from 'yocto-spinner';
import { describeEmbedding } from '../display/changes.js';
import { byteSize, counted } from '../display/format.js';
import { noteModelsFolder } from '../library/settings/models-folder.js';
import { embedArchive, hasVectors, installedModel, removeVectors } from '../library/write/embed.js';
import { UserError } from '../pipeline/errors.js';
import { absolutePath } from '../pipeline/paths/typed-paths.js';
import { safeText } from '../pipeline/text/safe-text.js';
import { installModel, removeModel, type Step } from '../recall/install/meaning/apply.js';
import { type ModelPlan, planModel } from '../recall/install/meaning/plan.js';
import { ownFolder } from '../search/meaning/model-state.js';
import { settingsOf } from './context.js';
import { interruptible, tellOfWait } from './interrupt.js';
import { suggestion } from './invocation.js';
import { print, printJson, warn } from './terminal/output.js';

interface Flags {
  readonly dryRun?: boolean;
  readonly json?: boolean;
  readonly model?: string;
}

const NOT_DONE = 'Nothing was written.';

export async function installMeaning(command: Command, { dryRun = false, json, model }: Flags): Promise<void> {
  if (model === '') throw new UserError("The path of the model's folder is empty.");
  const settings = await settingsOf(command);
  const { db, modelsDir } = settings;
  const plan = planModel(modelsDir, model && absolutePath(model));
  const path = ownFolder(modelsDir);
  const hasArchive = existsSync(db);
  const tell = async (line: string): Promise<void> => (json ? undefined : print(safeText(line)));
  const summary = {
    target: 'meaning',
    dry_run: dryRun,
    files: [{ path, piece: 'model', action: plan.action }],
    download_bytes: plan.modelBytes + plan.runtimeBytes,
  };
  if (plan.action === 'none') await tell(`The model is already in ${path}`);
  if (summary.download_bytes > 0) await tell(`${dryRun ? 'Would download' : 'Downloading'} ${sizes(plan)}.`);
  if (dryRun) {
    if (plan.action !== 'none') await tell(`Would ${plan.action} ${path} (model)`);
    if (hasArchive) await tell(`Would embed what waits in ${db}`);
    return json ? printJson({ ...summary, embedded: 0, waiting: 0 }) : print(NOT_DONE);
  }

  await watched('Nothing was installed.', (signal, show) =>
    installModel(plan, signal, (step) => show(describeStep(step, plan))),
  );
  noteModelsFolder(settings, warn);
  if (plan.action !== 'none') await tell(`${plan.action === 'create' ? 'Created' : 'Mended'} ${path} (model)`);
  const { embedded, waiting } = await watched('The next run embeds the rest.', (signal, show) =>
    embedArchive(db, installedModel(modelsDir), {
      signal,
      onWait: tellOfWait,
      onProgress: (progress) => show(describeEmbedding(progress)),
    }),
  );
  if (json) await printJson({ ...summary, embedded, waiting });
  if (!hasArchive) warn(`There is no archive at ${db} yet. The first run will embed it: ${suggestion(command, 'run')}`);
  if (embedded > 0) await tell(`Embedded ${counted(embedded, 'passage')} of ${db}`);
  if (waiting > 0) await tell(`Another process is embedding ${counted(waiting, 'passage')}.`);
  await tell('Search by meaning is on.');
}

export async function uninstallMeaning(command: Command, { dryRun = false, json }: Flags): Promise<void> {
  const settings = await settingsOf(command);
  const { db, modelsDir } = settings;
  const hadModel = existsSync(ownFolder(modelsDir));
  if (!dryRun) {
    // First, so that no run starts to embed again.
    await removeModel(modelsDir);
    noteModelsFolder(settings, warn);
  }
  const hadVectors = dryRun
    ? await hasVectors(db)
    : await interruptible((signal) => removeVectors(db, { signal, onWait: tellOfWait }));
  const files = [
    { path: ownFolder(modelsDir), piece: 'model', action: hadModel ? 'delete' : 'none' },
    { path: db, piece: 'vectors', action: hadVectors ? 'update' : 'none' },
  ];
  if (json) return printJson({ target: 'meaning', dry_run: dryRun, files });
  const lines = [
    ...(hadModel ? [`${dryRun ? 'Would delete' : 'Deleted'} ${ownFolder(modelsDir)} (model)`] : []),
    ...(hadVectors ? [`${dryRun ? 'Would take' : 'Took'} the vectors out of ${db}`] : []),
  ];
  const closing = dryRun ? NOT_DONE : 'Search goes by words alone.';
  await print(
    [...lines, lines.length > 0 ? closing : 'Search by meaning is not installed.'].map((line) => safeText(line)),
  );
}

function sizes({ modelBytes, runtimeBytes, pins }: ModelPlan): string {
  return [
    ...(modelBytes > 0 ? [`the model ${pins.repository} (${byteSize(modelBytes)})`] : []),
    ...(runtimeBytes > 0 ? [`the runtime, with npm (${byteSize(runtimeBytes)})`] : []),
  ].join(' and ');
}

function describeStep(step: Step, { modelBytes }: ModelPlan): string {
  if (step.step === 'model') return `Downloading the model: ${byteSize(step.bytes)} of ${byteSize(modelBytes)}`;
  return step.step === 'runtime' ? 'Fetching the runtime with npm' : 'Preparing the model';
}

/** Work that Ctrl-C stops, and whose progress a terminal shows. */
function watched<Result>(
  ifStopped: string,
  work: (signal: AbortSignal, show: (text: string) => void) => Promise<Result>,
): Promise<Result> {
  const spinner = process.stderr.isTTY ? yoctoSpinner({ handleSignals: false }) : undefined;
  const show = (text: string): void => {
    if (spinner?.isSpinning) spinner.text = text;
    else spinner?.start(text);
  };
  return interruptible((signal) => work(signal, show).finally(() => spinner?.stop()), `Stopped. ${ifStopped}`);
}
