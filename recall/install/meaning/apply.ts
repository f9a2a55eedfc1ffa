// Our folder is built aside and renamed into place, so it is whole or absent however the work ends.
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, rmdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { usualModelsFolder } from '../../../library/settings/models-folder.js';
import { messageOf, systemCode, UserError } from '../../../pipeline/errors.js';
import { renameFile } from '../../../pipeline/paths/rename-file.js';
import { clearAbandoned, scratchFolder } from '../../../pipeline/paths/scratch-folder.js';
import { EDITION, hashOfFile, type Installed, LIST_FILE, ownFolder } from '../../../search/meaning/model-state.js';
import { download } from './download.js';
import type { ModelPlan } from './plan.js';
import { prepare } from './prepare.js';
import { fetchRuntime, RUNTIME_FOLDER, requireNpm } from './runtime.js';

export type Step = { readonly step: 'model'; readonly bytes: number } | { readonly step: 'runtime' | 'prepare' };

export async function installModel(plan: ModelPlan, signal: AbortSignal, onStep = (_: Step) => {}): Promise<void> {
  const { modelsDir } = plan;
  clearAbandoned(modelsDir);
  if (plan.action === 'none') return;
  let firstMade: string | undefined;
  try {
    // The archive may come to lie in one of these folders.
    firstMade = mkdirSync(modelsDir, { recursive: true, mode: 0o700 });
    await inScratch(modelsDir, async (scratch) => {
      const [built, own] = [join(scratch, 'new'), ownFolder(modelsDir)];
      await build(plan, scratch, built, signal, onStep);
      signal.throwIfAborted();
      if (existsSync(own)) await renameFile(own, join(scratch, 'old'));
      await renameFile(built, own);
    });
  } catch (error) {
    if (firstMade) removeEmpty(modelsDir, firstMade);
    if (!systemCode(error)) throw error;
    throw new UserError(
      `Cannot put the model in ${modelsDir}: ${messageOf(error)}. DEJA_ETL_MODELS names another folder.`,
    );
  }
}

/** The folder around ours goes only if it is empty, and not one that the person named. */
export async function removeModel(modelsDir: string): Promise<void> {
  clearAbandoned(modelsDir);
  const own = ownFolder(modelsDir);
  if (existsSync(own)) await inScratch(modelsDir, (scratch) => renameFile(own, join(scratch, 'old')));
  if (modelsDir === usualModelsFolder()) removeEmpty(modelsDir, modelsDir);
}

async function build(
  { pins, modelsDir, files, runtimeBytes }: ModelPlan,
  scratch: string,
  folder: string,
  signal: AbortSignal,
  onStep: (step: Step) => void,
): Promise<void> {
  if (runtimeBytes > 0) await requireNpm(scratch, signal);
  mkdirSync(folder);
  let bytes = 0;
  const onBytes = (more: number): void => {
    bytes += more;
    onStep({ step: 'model', bytes });
  };
  for (const { pin, from } of files) {
    if (from) copyFileSync(from, join(folder, pin.name));
    else await download(pins, pin, join(folder, pin.name), { signal, onBytes });
  }
  if (runtimeBytes > 0) {
    onStep({ step: 'runtime' });
    await fetchRuntime(pins, scratch, folder, signal);
  } else cpSync(join(ownFolder(modelsDir), RUNTIME_FOLDER), join(folder, RUNTIME_FOLDER), { recursive: true });
  onStep({ step: 'prepare' });
  await prepare(folder, signal);
  writeFileSync(join(folder, LIST_FILE), JSON.stringify(listOf(folder)));
}

function listOf(folder: string): Installed {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).flatMap((path) => {
    const stats = statSync(join(folder, path));
    return stats.isFile() ? { path, bytes: stats.size, sha256: hashOfFile(join(folder, path)) } : [];
  });
  return { edition: EDITION, files };
}

async function inScratch(parent: string, work: (folder: string) => Promise<void>): Promise<void> {
  const { folder, remove } = scratchFolder(parent);
  await work(folder).finally(remove);
}

/** Removes `folder` and those above it up to `top`, as far as they are empty. */
function removeEmpty(folder: string, top: string): void {
  try {
    for (let path = folder; path.length >= top.length; path = dirname(path)) rmdirSync(path);
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}
