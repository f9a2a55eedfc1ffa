// The baseline: the shortest honest reader. It streams every log, parses every record, and keeps nothing.
// Usage: node bench/plain-parse.js DIR...
import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { createInterface } from 'node:readline';

const roots = process.argv.slice(2);
if (roots.length === 0) {
  console.error('Usage: node bench/plain-parse.js DIR...');
  process.exit(2);
}

let records = 0;
for (const path of roots.flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)))) {
  const type = extname(path);
  if (type === '.xml') readFileSync(path, 'utf8');
  if (type !== '.jsonl' && type !== '.events') continue;
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
    if (line === 'AUI_EVENTS_V1') continue;
    try {
      JSON.parse(type === '.events' ? Buffer.from(line, 'base64').toString() : line);
      records++;
    } catch {
      // Real logs have cut lines.
    }
  }
}
console.log(`${records} records`);
