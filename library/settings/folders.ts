import { join } from 'node:path';
import envPaths from 'env-paths';

export const PLATFORM_FOLDERS = envPaths('deja-etl', { suffix: '' });

export const usualConfig = (): string => join(PLATFORM_FOLDERS.config, 'config.jsonc');
