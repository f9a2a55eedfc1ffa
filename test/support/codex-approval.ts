import { hash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Group {
  readonly matcher?: string;
  readonly hooks: readonly { readonly command: string; readonly timeout?: number }[];
}

/** Writes what Codex does when the person trusts all its hooks. `npm run test:agents` holds that Codex accepts it. */
export function approveCodexHooks(home: string): void {
  const file = join(home, 'hooks.json');
  const events: Record<string, Group[]> = JSON.parse(readFileSync(file, 'utf8')).hooks;
  for (const [event, groups] of Object.entries(events)) {
    const event_name = event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
    for (const [group, { matcher, hooks }] of groups.entries()) {
      for (const [index, { command, timeout = 600 }] of hooks.entries()) {
        const identity = { event_name, hooks: [{ async: false, command, timeout, type: 'command' }], matcher };
        const table = `[hooks.state.${JSON.stringify(`${file}:${event_name}:${group}:${index}`)}]`;
        const digest = hash('sha256', JSON.stringify(identity));
        appendFileSync(join(home, 'config.toml'), `\n${table}\ntrusted_hash = "sha256:${digest}"\n`);
      }
    }
  }
}
