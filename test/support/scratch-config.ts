/** For the `test` block of each Vitest config whose tests run the library or the command in their own process. */
export const SCRATCH = { globalSetup: ['test/support/global-setup.ts'], setupFiles: ['test/support/setup.ts'] };
