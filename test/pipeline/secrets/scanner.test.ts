import { expect, test } from 'vitest';
import { createScanner } from '../../../pipeline/secrets/scanner.js';

test('what is found at the end of a text does not depend on the text before it', () => {
  const scan = createScanner([{ triggers: ['sql '], definition: [], find: () => undefined }]);
  for (const earlier of [' '.repeat(100), 'x'.repeat(100)]) {
    for (const text of ['a sql', 'an sql']) {
      scan(earlier);
      expect(scan(text)?.triggers).toEqual([text.length - 3]);
    }
  }
});
