import { createHash } from 'node:crypto';

export interface Redactor {
  readonly rulesId: string;
  redact(text: string): string;
}

const TOKEN = /\b(?:gh[pousr]_[A-Za-z0-9]{30,255}|sk-[\w-]{32,255}|AKIA[A-Z0-9]{16})/g;

export function createRedactor(extraPatterns: readonly string[] = []): Redactor {
  const extra = extraPatterns.map((source) => new RegExp(source, 'g'));
  return {
    rulesId: createHash('sha256')
      .update(JSON.stringify([TOKEN.source, extraPatterns]))
      .digest('hex')
      .slice(0, 16),
    redact: (text) =>
      extra.reduce(
        (result, pattern) => result.replace(pattern, (match) => match && '[redacted:custom]'),
        text.replace(TOKEN, '[redacted:token]'),
      ),
  };
}
