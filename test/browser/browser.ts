import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { type Browser, type CDPSession, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';

export interface Visit {
  readonly page: Page;
  /** Everything that the page did besides showing itself. */
  readonly events: string[];
}

export interface PageOptions {
  readonly width?: number;
  readonly colorScheme?: 'light' | 'dark';
  readonly bypassCSP?: boolean;
}

/** The page stores its places as it is left, so those are cleared after that. */
const FORGET = `localStorage.clear();
  for (const event of ['pagehide', 'visibilitychange']) addEventListener(event, () => sessionStorage.clear())`;

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  // One renderer draws every page, so that it starts, and compiles axe and the viewer, only once.
  '--disable-site-isolation-trials',
  '--renderer-process-limit=1',
];

/**
 * One Chromium with one tab for the tests of a file, since a new window costs more than most tests do.
 * Returns the function that opens an address for the current test.
 */
export function useBrowser({ timezoneId = 'UTC' } = {}): (url: URL, options?: PageOptions) => Promise<Visit> {
  let browser: Browser;
  let page: Page;
  let devTools: CDPSession;
  beforeAll(async () => {
    const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
    const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
    if (!executablePath) throw new Error('Install chromium, or set CHROMIUM to the path of Chromium or Chrome.');
    browser = await chromium.launch({ executablePath, args: FLAGS });
    page = await browser.newPage({ timezoneId, permissions: ['clipboard-read', 'clipboard-write'] });
    devTools = await page.context().newCDPSession(page);
    await devTools.send('Page.enable');
  });
  afterAll(() => browser?.close());

  return async (url, { width = 1400, colorScheme = 'light', bypassCSP = false } = {}) => {
    onTestFinished(async () => {
      await page.evaluate(FORGET);
      await page.goto('about:blank');
      for (const event of ['request', 'console', 'pageerror', 'dialog']) page.removeAllListeners(event);
    });
    await Promise.all([
      page.setViewportSize({ width, height: 900 }),
      page.emulateMedia({ colorScheme }),
      devTools.send('Page.setBypassCSP', { enabled: bypassCSP }),
    ]);
    const events: string[] = [];
    // A file may ask for nothing, and the viewer only for its own files and its API.
    const own = (asked: string): boolean =>
      asked === url.href || asked.startsWith(`${url.origin}/assets/`) || asked.startsWith(`${url.origin}/api/`);
    page.on(
      'request',
      (request) => own(request.url()) || request.isNavigationRequest() || events.push(`request ${request.url()}`),
    );
    page.on('console', (message) => events.push(`console ${message.text()}`));
    page.on('pageerror', (error) => events.push(`error ${error.message}`));
    page.on('dialog', (dialog) => {
      events.push(`dialog ${dialog.message()}`);
      void dialog.dismiss();
    });
    await page.goto(url.href);
    return { page, events };
  };
}

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** What axe finds serious or critical, as the rule and the first elements that break it. */
export async function seriousViolations(page: Page): Promise<string[]> {
  if (await page.evaluate('typeof axe === "undefined"')) await page.evaluate(AXE);
  return page.evaluate(`axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => id + ': ' + nodes.slice(0, 3).map(({ html }) => html.slice(0, 150)).join(' ')))`);
}

/** An address of the viewer, with the token that a first visit needs. */
export function addressIn({ url }: { url: URL }, path: string): URL {
  const address = new URL(path, url);
  address.searchParams.set('token', url.searchParams.get('token') ?? '');
  return address;
}
