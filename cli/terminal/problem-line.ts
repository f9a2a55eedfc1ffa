import type { Problem } from '../../pipeline/model.js';

export function problemLine({ path, line, detail, occurrences }: Problem): string {
  return `${path}${line === null ? '' : `:${line}`}: ${detail}${occurrences > 1 ? ` (${occurrences} times)` : ''}`;
}
