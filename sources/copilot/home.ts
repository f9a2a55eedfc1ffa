import { join } from 'node:path';
import type { Environment } from '../source.js';

export const homeOf = (env: Environment): string => env.variables.COPILOT_HOME || join(env.home, '.copilot');
