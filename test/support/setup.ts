import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { afterAll, expect, vi } from 'vitest';
import { setVariables } from './in-process.js';
import { followingHome, HOME_ON_IMPORT } from './platform-folders.js';
import './scratch-account.cjs';

// Properties are seeded, so a failure repeats. PROPERTY_SEED explores other cases.
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 20_260_901) });

// Each test file gets an empty home, and only the variables that the tools need. Any other could name a real store.
const NEEDED =
  /^(PATH|CHROMIUM|PATHEXT|SYSTEMROOT|COMSPEC|TMPDIR|TEMP|TMP|TZ|LANG|LC_\w+|CI|(NODE|VITEST|PROPERTY|UPDATE)\w*)$/i;
const needed = Object.fromEntries(Object.entries(process.env).filter(([name]) => NEEDED.test(name)));
const moveTo = (folder: string): void => setVariables({ ...needed, HOME: folder, USERPROFILE: folder });

moveTo(HOME_ON_IMPORT);
const { default: envPaths } = await vi.importActual<typeof import('env-paths')>('env-paths');
vi.doMock('env-paths', () => ({ default: followingHome(envPaths) }));

const home = realpathSync(mkdtempSync(join(tmpdir(), 'deja-etl-home-')));
moveTo(home);

// Each core has a test file to run, so more threads would only spin. A command in a process of its own has them all.
const create = DuckDBInstance.create;
DuckDBInstance.create = (path, options) => create(path, { threads: '1', ...options });

// Test files share a process and its modules. A file that changes a module for good says so, and gets its own copies.
const isIsolated = expect.getState().testPath?.endsWith('.isolated.test.ts');
if (isIsolated) vi.resetModules();

afterAll(() => {
  DuckDBInstance.create = create;
  if (isIsolated) vi.resetModules();
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
  moveTo(home);
  rmSync(home, { recursive: true, force: true });
});
