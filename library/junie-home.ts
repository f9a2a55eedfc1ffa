import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';

export const JUNIE_ROOT_VARIABLE = 'DEJA_JUNIE_ROOT';

export function junieHome(): string {
  return process.env.JUNIE_HOME || join(accountHome(), '.junie');
}

/** Junie runs on the JVM, whose `user.home` comes from the account, not from `$HOME`. */
function accountHome(): string {
  try {
    return userInfo().homedir;
  } catch {
    // A container can run under a user id that has no account. The JVM then takes `$HOME` too.
    return homedir();
  }
}
