import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { IN_CONTEXT, TOKENS } from './forms.js';
import { LOOK_ALIKES } from './look-alikes.js';
import { armour, mixed } from './made-up.js';

const { redact } = createRedactor();

describe('any text', () => {
  const piece = fc.oneof(
    fc.constantFrom(...TOKENS.map(([, token]) => token)),
    fc.constantFrom(...IN_CONTEXT.flatMap(([, context, secret]) => [...context.split('§'), secret])),
    fc.constantFrom(...LOOK_ALIKES),
    fc.constantFrom(' ', '\n', '"', "'", '\\', '=', ':', '@', '[redacted:old]', '[redacted:', ']'),
    fc.string({ maxLength: 4 }),
  );
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));

  it.each([[[]], [['red', 'sword\\w+', '\\d{3}', '(?<=: )\\S+']]])('is final once redacted, with %j', (patterns) => {
    const redactor = createRedactor(patterns);
    fc.assert(
      fc.property(text, (input) => {
        const once = redactor.redact(input);
        expect(redactor.redact(once)).toBe(once);
        expect(once.split('[redacted:old]').length).toBe(input.split('[redacted:old]').length);
      }),
      { numRuns: 2000, seed: 1 },
    );
  });

  it.each(['a', ' ', '"', 'eyJ', 'eyJ-', '://', 'sk-', '-----BEGIN ', `${armour('BEGIN')}\n`, 'token=$', 'bearer a/'])(
    'survives a megabyte of %j',
    (unit) => {
      const input = unit.repeat(2 ** 20 / unit.length);
      expect(redact(input) === input).toBe(true);
    },
  );

  it.each(['\\"', '"\\u005c', '@@\n+"token\\n"\n', '| a | Password |\n|---|---|\n| b | ', 'variable "password" {'])(
    'survives a long run of the unfinished structure %j',
    (unit) => {
      const input = `token ${unit.repeat(2 ** 17 / unit.length)}`;
      expect(redact(input) === input).toBe(true);
    },
  );

  it('does not take the quote before a marker for the end of a string', () => {
    const once = redact('password="'.repeat(100));
    expect(redact(once)).toBe(once);
  });

  it('survives a megabyte of assignments', () => {
    expect(redact(`${'password='.repeat(2 ** 17)} PGPASSWORD=hunter`)).toMatch(/ PGPASSWORD=\[redacted:password\]$/);
  });

  it.each(['ghp_', 'API_TOKEN=', 'Authorization: Bearer ', `${armour('BEGIN')}\n`])(
    'takes 5 MB after %j whole',
    (start) => {
      expect(redact(start + mixed(50).repeat(100_000)).length).toBeLessThan(60);
    },
  );

  it('finds a secret at the end of a minified 5 MB line', () => {
    const code = 'function(e){return e.token=t.key,{password:e.pw,url:"http://a/b"}};'.repeat(75_000);
    expect(redact(`${code}a={password:"swordfish"}`) === `${code}a={password:"[redacted:password]"}`).toBe(true);
  });
});
