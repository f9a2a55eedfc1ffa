#!/usr/bin/env node
// Starts the bundled command from the bytecode that the build left, which spares V8 parsing and compiling each chunk.
// Node has such a cache only from version 22, and writes it at run time. Bytecode fits one version of Node: under any
// other the folder is missing, and under other flags V8 turns it down, so the source is compiled as usual.
const { existsSync, readFileSync } = require('node:fs');
const { join, sep } = require('node:path');
const { Script } = require('node:vm');

const BUNDLE = join(__dirname, '..', 'bundle');
const BYTECODE = join(BUNDLE, `node-${process.version}-${process.platform}-${process.arch}`);

function compile(name, cachedData) {
  const filename = BUNDLE + sep + name;
  const source = readFileSync(filename, 'utf8');
  return new Script(`(function(exports,require,module,__filename,__dirname){${source}\n})`, { filename, cachedData });
}

/** `require`, as a chunk sees it. The chunks lie in one folder, and name each other with `./`. */
function load(specifier) {
  if (!specifier.startsWith('./')) return require(specifier);
  const name = specifier.slice(2);
  const file = BUNDLE + sep + name;
  if (require.cache[file]) return require.cache[file].exports;
  const chunk = { id: file, filename: file, exports: {}, loaded: true };
  require.cache[file] = chunk;
  const body = compile(name, readFileSync(`${BYTECODE}${sep}${name}.bin`)).runInThisContext();
  body(chunk.exports, load, chunk, file, BUNDLE);
  return chunk.exports;
}

// Only Node's own loader reads source maps.
if (process.sourceMapsEnabled || !existsSync(BYTECODE)) require('../bundle/main.cjs');
else load('./main.cjs');
