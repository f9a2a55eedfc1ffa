import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { UserError } from '../../../pipeline/errors.js';
import { flawOf, hashOfFile, modelState, ownFolder } from '../../../search/meaning/model-state.js';
import { type FilePin, PINS, type Pins } from './pins.js';
import { RUNTIME_FOLDER, requirePlatform } from './runtime.js';

/** What `install meaning` has to do. All that is sound in a damaged copy is used again. */
export interface ModelPlan {
  readonly pins: Pins;
  readonly modelsDir: string;
  readonly action: 'create' | 'update' | 'none';
  /** `from` is a sound copy on this machine. A file without one is downloaded. */
  readonly files: readonly { readonly pin: FilePin; readonly from: string | undefined }[];
  /** The bytes to download. */
  readonly modelBytes: number;
  readonly runtimeBytes: number;
}

/** `given` is a folder to take the model from. */
export function planModel(modelsDir: string, given?: string, pins = PINS): ModelPlan {
  requirePlatform(pins);
  const folder = ownFolder(modelsDir);
  const files = pins.files.map((pin) => ({
    pin,
    from: given === undefined ? soundCopy(pin, [join(folder, pin.name)]) : givenCopy(pin, given, pins),
  }));
  const { state } = modelState(modelsDir, { verify: true });
  const hasRuntime = state === 'on' || !flawOf(folder, true, (path) => path.startsWith(RUNTIME_FOLDER));
  const sum = (some: readonly { bytes: number }[]): number => some.reduce((all, { bytes }) => all + bytes, 0);
  const modelBytes = sum(files.flatMap(({ pin, from }) => (from ? [] : pin)));
  return {
    pins,
    modelsDir,
    action: state === 'absent' ? 'create' : state === 'on' && modelBytes === 0 ? 'none' : 'update',
    files,
    modelBytes,
    runtimeBytes: hasRuntime ? 0 : sum(pins.packages),
  };
}

/** The folder may be a copy of the model's repository, hold just the files, or be another machine's models folder. */
function givenCopy(pin: FilePin, given: string, { repository, commit }: Pins): string {
  const places = [pin.path, posix.basename(pin.path), pin.name, join(ownFolder(''), pin.name)];
  const present = places.map((place) => join(given, place)).filter((path) => existsSync(path));
  const found = soundCopy(pin, present);
  if (found) return found;
  const fault = present[0] ? `${present[0]} does not have the pinned hash` : `${given} has no ${pin.path}`;
  throw new UserError(`${fault}. --model needs a folder with the files of ${repository} at the commit ${commit}.`);
}

function soundCopy({ sha256 }: FilePin, paths: readonly string[]): string | undefined {
  return paths.find((path) => {
    try {
      return hashOfFile(path) === sha256;
    } catch {
      return false;
    }
  });
}
