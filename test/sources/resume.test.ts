import { expect, test } from 'vitest';
import { currentEnvironment } from '../../library/settings/environment.js';
import { SOURCES } from '../../sources/registry.js';

test.each(SOURCES.filter(({ resume }) => resume))(
  '$name never passes an id where it would read as a flag',
  (source) => {
    const { words } = source.resume({ nativeId: '--odd', units: [] }, currentEnvironment());
    expect(words.some((word, n) => word.endsWith('=--odd') || (word === '--odd' && words[n - 1] === '--'))).toBe(true);
  },
);
