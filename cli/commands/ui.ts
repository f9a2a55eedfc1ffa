import { type Command, InvalidArgumentError } from 'commander';
import type { SettingsOptions } from '../../library/settings/settings.js';
import { messageOf, systemCode, UserError } from '../../pipeline/errors.js';
import { createViewer, openInBrowser, type Viewer } from '../../web/server/server.js';
import { settingsOf } from '../context.js';
import { suggestion } from '../invocation.js';
import { addExamples } from '../options.js';
import { print, warn } from '../terminal/output.js';

/** The same port each time keeps bookmarks working. */
const USUAL_PORT = 3352;

export function define(command: Command): void {
  command
    .description('Read, search and query the archive in a browser. Only this machine can connect.')
    .option('--port <n>', `listen on this port; 0 takes a free one (default: ${USUAL_PORT}, if it is free)`, parsePort)
    .option('--no-open', 'print the address, and open no browser')
    .option('--no-update', 'show the archive as it is: start no runs, and follow no logs')
    .action(async ({ port, open, update }: { port?: number; open: boolean; update: boolean }) => {
      const { db, config, demo } = command.optsWithGlobals<SettingsOptions>();
      const settings = await settingsOf(command);
      const viewer = createViewer({
        options: { db, config, demo },
        settings,
        updates: update,
        suggest: (rest) => suggestion(command, rest),
        onFailure: (error) => warn(`The viewer failed unexpectedly. Please report this:\n${error.stack}`),
      });
      const address = await listen(viewer, port);
      await print(address);
      warn('The viewer is running at this address. Ctrl-C stops it.');
      if (open) await openInBrowser(address).catch(() => warn('No browser could be started. Open the address in one.'));
    });
  addExamples(command, 'ui', 'ui --demo', 'ui --port 8080 --no-open');
}

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

async function listen(viewer: Viewer, port: number | undefined): Promise<string> {
  try {
    return await viewer.listen(port ?? USUAL_PORT);
  } catch (error) {
    if (port === undefined) return viewer.listen(0);
    const cause = systemCode(error) === 'EADDRINUSE' ? 'another program is using it' : messageOf(error);
    throw new UserError(`Cannot listen on port ${port}: ${cause}. Name another, or use --port 0 for a free one.`);
  }
}
