import { setFlagsFromString } from 'node:v8';
import { expect, test } from 'vitest';

// V8 does the same by itself once a process has compiled many patterns.
setFlagsFromString('--no-regexp-optimization');
const { createRedactor } = await import('../../../pipeline/secrets/redactor.js');

const RUN = 'Zq7Lm2Xc9Vb4Nt6Kp1Rw8Hs3Jd5Gf0Ya'.repeat(200_000);

test.each(['Authorization: Bearer ', 'eyJabcdefghij.ab.c.abcdefghijklmnopq.', `${'ghs'}_12_eyJab.`])(
  'takes 6 MB after %j whole, with patterns that are not optimised',
  (start) => {
    expect(createRedactor([]).redact(start + RUN).length).toBeLessThan(60);
  },
);
