import { safeLine } from '../../pipeline/text/safe-text.js';
import type { SessionLabel } from '../../query/sessions/results.js';

export function titleOf({ title }: Pick<SessionLabel, 'title'>): string {
  return safeLine(title ?? '') || 'Untitled';
}

export function splitPath(path: string): { name: string; folder: string } {
  const [, folder = '', name = ''] = /^(?:(.*)[\\/])?(.*)$/.exec(safeLine(path)) ?? [];
  return { name: name || folder, folder };
}
