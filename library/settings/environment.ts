import { homedir, userInfo } from 'node:os';
import type { Environment } from '../../sources/source.js';

/** This machine, as the sources see it. */
export function currentEnvironment(): Environment {
  return { home: homedir(), accountHome: accountHome(), platform: process.platform, variables: process.env };
}

function accountHome(): string {
  try {
    return userInfo().homedir;
  } catch {
    // A container can run under a user id that has no account. The JVM then takes `$HOME` too.
    return homedir();
  }
}
