import { safeLine } from '../../pipeline/text/safe-text.js';

export function splitPath(path: string): { name: string; folder: string } {
  const [, folder = '', name = ''] = /^(?:(.*)[\\/])?(.*)$/.exec(safeLine(path)) ?? [];
  return { name: name || folder, folder };
}
