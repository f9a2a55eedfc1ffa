import { describe, expect, it } from 'vitest';
import { UserError } from '../../../pipeline/errors.js';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';

describe('extra patterns', () => {
  it('are applied beside ours, each with its own groups', () => {
    const custom = createRedactor(['(a)\\1', '(b)\\1', '(?<=pin: )\\S+', 'z*']);
    expect(custom.redact('aa bb pin: 12 ok PGPASSWORD=hunter')).toBe(
      '[redacted:custom] [redacted:custom] pin: [redacted:custom] ok PGPASSWORD=[redacted:password]',
    );
  });

  it('never alter a marker', () => {
    expect(createRedactor(['redacted', '\\w+:\\S+', '\\]']).redact('[redacted:jwt], a')).toBe('[redacted:jwt], a');
    expect(createRedactor(['a.*z']).redact('a[redacted:jwt]z')).toBe(
      '[redacted:custom][redacted:jwt][redacted:custom]',
    );
  });

  it('are refused by position and cause, without being quoted', () => {
    expect(() => createRedactor(['a', 'hunter/gm: x('])).toThrow(
      new UserError('Redaction pattern 2 is not a valid regular expression: Unterminated group'),
    );
  });

  it('change the id of the rules', () => {
    const ids = [[], ['a'], ['b'], ['a', 'b'], ['a,b']].map((patterns) => createRedactor(patterns).rulesId);
    expect(new Set(ids).size).toBe(ids.length);
    expect(createRedactor().rulesId).toBe(ids[0]);
  });
});
