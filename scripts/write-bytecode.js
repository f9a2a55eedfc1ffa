import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/** Compiles each chunk as `start-command.cjs` does, and saves its bytecode where that looks for it. */
export function writeBytecode(bundle) {
  const folder = join(bundle, `node-${process.version}-${process.platform}-${process.arch}`);
  mkdirSync(folder);
  for (const name of readdirSync(bundle).filter((name) => name.endsWith('.cjs'))) {
    const source = readFileSync(join(bundle, name), 'utf8');
    // V8 would compile a function only when it is first called. The bytecode records the flags, so they are put back.
    setFlagsFromString('--no-lazy');
    const script = new Script(`(function(exports,require,module,__filename,__dirname){${source}\n})`, {
      filename: name,
    });
    setFlagsFromString('--lazy');
    writeFileSync(join(folder, `${name}.bin`), script.createCachedData());
  }
}
