import { describe, expect, it } from 'vitest';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { IN_CONTEXT, TOKENS } from './forms.js';
import { LOOK_ALIKES } from './look-alikes.js';
import { mixed, prefixLines } from './made-up.js';

const { redact } = createRedactor();

describe('secrets', () => {
  it.each(TOKENS)('catches %s (%#) wherever it stands', (kind, token) => {
    for (const context of ['§', 'use § now.', '"a\\n§\\nb"', '-§', 'API_TOKEN=§', 'größe 😀 (§)']) {
      expect(redact(context.replace('§', token))).toBe(context.replace('§', `[redacted:${kind}]`));
    }
  });

  describe.each(IN_CONTEXT)('%s in %j (%#)', (kind, context, secret) => {
    const text = context.replace('§', () => secret);
    const expected = context.replace('§', `[redacted:${kind}]`);

    it('is caught, and nothing around it', () => {
      expect(redact(text)).toBe(expected);
      expect(redact(expected)).toBe(expected);
    });

    it('is caught in a diff', () => {
      for (const prefix of '+- ') expect(redact(prefixLines(prefix, text))).toBe(prefixLines(prefix, expected));
    });
  });

  it('catches every part of a secret that is joined from strings', () => {
    expect(redact('password = "sword" +\n  "fish" + suffix')).toBe(
      'password = "[redacted:password]" +\n  "[redacted:password]" + suffix',
    );
  });

  it('catches a token across the edge of a scanned chunk', () => {
    for (let offset = 65_530; offset < 65_540; offset++) {
      expect(redact(`${' '.repeat(offset)}ghp_${mixed(36)}`).trim()).toBe('[redacted:github-token]');
    }
  });
});

describe('look-alikes', () => {
  it.each(LOOK_ALIKES)('keeps %j', (text) => {
    for (const prefix of ['', '+', '-', ' ']) expect(redact(prefixLines(prefix, text))).toBe(prefixLines(prefix, text));
  });
});
