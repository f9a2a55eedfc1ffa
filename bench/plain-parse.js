// The baseline: the shortest honest reader. It streams every log, parses every record, and keeps nothing.
// Usage: node bench/plain-parse.js DIR
import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { createInterface } from 'node:readline';

const root = process.argv[2];
if (root === undefined) {
  console.error('Usage: node bench/plain-parse.js DIR');
  process.exit(2);
}

let records = 0;
for (const name of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
  const [path, type] = [join(root, name), extname(name)];
  if (type === '.xml') readFileSync(path, 'utf8');
  if (type !== '.jsonl' && type !== '.events') continue;
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
    if (line === 'AUI_EVENTS_V1') continue;
    JSON.parse(type === '.events' ? Buffer.from(line, 'base64').toString() : line);
    records++;
  }
}
console.log(`${records} records`);
