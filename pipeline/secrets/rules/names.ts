// Judges a name by its words: `dbPassword` holds a secret, `passwordField` and `max_tokens` do not.

export interface SecretName {
  readonly kind: 'password' | 'secret' | 'api-key' | 'token';
  /** False for names with an everyday meaning too, such as a lexer's `token`. Their value has to look generated. */
  readonly isCertain: boolean;
}

/** All of these are tested against the name's words, in lower case and joined by spaces. */
const PATTERNS = {
  suffix:
    /(?: (?:\d+|prod|production|dev|test|staging|local|value|str|string|plain|plaintext|b|base|hex|confirm|confirmation))+$/,
  notAValue:
    /^(?:is|has|use|show|hide|ask|allow|require|forgot|change|reset|update|toggle|invalid|missing|wrong|err|error|label|msg|no|on|existing|handle|validate|check) |(?:^| )(?:public|pub|publishable|max|min|num) (?:api )?(?:key|token|password)$|^accesskey$|(?:^| )(?:tls|pull|cert|certificate|credentials) secret$/,
  password:
    /(?:password|passwd|passphrase|pass phrase|(?:store|key|ssh|require|bind|root|db|pg)pass|(?:db|root|bind)pw)$|(?:^| )(?:db|database|mysql|pg|postgres|redis|mongo|smtp|mail|email|ftp|ssh|sudo|become|admin|root|user|auth|login|proxy|ldap|store|keystore|key|default|app|api|sql) (?:pass|pwd|pw)$/,
  maybePassword: /(?:^| )(?:pass|pwd|pw)$/,
  secret: /secret$|secret key base$/,
  key: /^account key$|(?:api|secret|access|private|signing|encryption|master|license|subscription|auth|hmac|jwt) ?key$|client key data$/,
  token:
    /(?:^| )(?:api|auth|access|refresh|bearer|oauth|session|security|private|secret|bot|deploy|admin|github|gitlab|gh|npm|slack|vault|sonar|hf|jwt|registry|service) ?token$/,
  parserToken:
    /(?:^| )(?:next|prev|last|first|current|start|end|stop|page|continuation|cancel|cancellation|sync|eos|bos|pad|unk|sep|cls|mask|eof|key|design|request|idempotency) token$/,
  maybeToken: /token$|credentials?$|(?:^| )pat$/,
  /** What is kept beside the secrets in a store of them. */
  public:
    /(?:^| )(?:user|username|login|email|name|host|hostname|port|url|region|env|environment|database|db|type|ttl|crt)$/,
  lookupKey:
    /(?:^| )(?:cache|primary|foreign|partition|sort|row|object|storage|idempotency|gpg|host|site|project|index|lookup|hash|map|routing|s 3) key$/,
};

export const namePatterns = Object.values(PATTERNS);

export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

export function isEnvironmentName(name: string): boolean {
  return /^[A-Z][A-Z\d_]*$/.test(name);
}

export function isPublicName(name: string): boolean {
  return PATTERNS.public.test(wordsOf(name).join(' '));
}

/** Code repeats a few names over and over, and splitting them into words is the slowest step of a scan. */
const classified = new Map<string, SecretName | undefined>();
const MAX_CLASSIFIED = 4096;

export function classifyName(name: string): SecretName | undefined {
  if (classified.has(name)) return classified.get(name);
  if (classified.size === MAX_CLASSIFIED) classified.clear();
  const secret = classifyWords(name);
  // A slice would keep the whole text in memory, so the name is copied.
  classified.set(structuredClone(name), secret);
  return secret;
}

function classifyWords(name: string): SecretName | undefined {
  const words = wordsOf(name).join(' ').replace(PATTERNS.suffix, '');
  if (PATTERNS.notAValue.test(words) || PATTERNS.parserToken.test(words)) return undefined;
  if (PATTERNS.password.test(words)) return { kind: 'password', isCertain: true };
  if (PATTERNS.secret.test(words)) return { kind: 'secret', isCertain: true };
  if (PATTERNS.key.test(words)) return { kind: 'api-key', isCertain: true };
  if (PATTERNS.token.test(words)) return { kind: 'token', isCertain: true };
  if (PATTERNS.maybePassword.test(words)) return { kind: 'password', isCertain: false };
  if (PATTERNS.maybeToken.test(words)) return { kind: 'token', isCertain: false };
  const isServiceKey = isEnvironmentName(name) && words.endsWith(' key') && !PATTERNS.lookupKey.test(words);
  return isServiceKey ? { kind: 'secret', isCertain: false } : undefined;
}
