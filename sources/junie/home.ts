import { join } from 'node:path';
import type { Environment } from '../source.js';

/** Junie runs on the JVM, whose `user.home` comes from the account, not from `$HOME`. */
export function junieHome({ variables, accountHome }: Environment): string {
  return variables.JUNIE_HOME || join(accountHome, '.junie');
}
