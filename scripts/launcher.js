#!/usr/bin/env node
// The installed command. It runs the bundle beside it from V8's code cache, which spares each start parsing and
// compiling it. Another version of Node ignores the cache.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const { readFileSync } = require('node:fs');
const { Script } = require('node:vm');

function compiled() {
  const filename = require.resolve('./bundle.cjs');
  const cachedData = readFileSync(`${filename}.cache`);
  const module = {};
  new Script(`(module) => {${readFileSync(filename, 'utf8')}\n}`, { filename, cachedData }).runInThisContext()(module);
  return module.exports;
}

// Node applies a source map only to a file that it loaded itself.
const main = process.sourceMapsEnabled ? require('./bundle.cjs') : compiled();
await main(require, import.meta.url, (name) => import(name));
