import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, vi } from 'vitest';
import './scratch-account.cjs';

vi.mock('env-paths', async (original) => {
  const { followingHome } = await import('./platform-folders.js');
  return { default: followingHome((await original<typeof import('env-paths')>()).default) };
});

// Properties are seeded, so a failure repeats. PROPERTY_SEED explores other cases.
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 20_260_901) });

// Each test file gets an empty home, and only the variables that the tools need. Any other could name a real store.
const NEEDED =
  /^(PATH|CHROMIUM|PATHEXT|SYSTEMROOT|COMSPEC|TMPDIR|TEMP|TMP|TZ|LANG|LC_\w+|CI|(NODE|VITEST|PROPERTY|UPDATE)\w*)$/i;
for (const name of Object.keys(process.env)) if (!NEEDED.test(name)) delete process.env[name];
const home = realpathSync(mkdtempSync(join(tmpdir(), 'deja-etl-home-')));
Object.assign(process.env, { HOME: home, USERPROFILE: home });
afterAll(() => rmSync(home, { recursive: true, force: true }));
