import type { Item } from '../model.js';

/** For each background command that later calls reported on, the same command with all that they told. */
export function followedUp(steps: Iterable<{ readonly items: readonly Item[] }>): Map<Item, Item> {
  const started = new Map<string, Item>();
  const followed = new Map<Item, Item>();
  for (const { items } of steps) {
    const [item] = items;
    if (!item?.job) continue;
    const { id, news } = item.job;
    if (!news) started.set(id, item);
    const command = started.get(id);
    if (!news || !command) continue;
    const known = followed.get(command) ?? command;
    // A poll after the end repeats the last output.
    if (known.status !== 'running') continue;
    const output = (known.output ?? '') + (news.output ?? '');
    followed.set(command, { ...known, ...news, output, truncated: Boolean(known.truncated || news.truncated) });
  }
  return followed;
}
