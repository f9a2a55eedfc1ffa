// Judges a value by itself. The rules judge the text around it.

/** No secret needs more than this to be recognised, and the bound keeps every test below cheap. */
export const JUDGED_LENGTH = 160;

const PATTERNS = {
  /** A variable, a template slot or a format directive, in any of the usual notations. */
  reference:
    /^\\*\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+\d?|\d|[@*])(?:$|[.:/[(]|->)|^\\*\$[a-z]+(?:[A-Z_][a-z]+)+\d*$|^\\*\$[{(]|[$#]\{[\w.]+[}:]|\$\([\w./-]{2,}[ )]|\{\{|<%|^%(?:[\w.]+%|\(\w+\)s|[sdvqr])(?:$|[\\:%])|(?<![A-Za-z\d])\{[\w.[\]'"()]*\}|\{[\w.]{3,}\}|^\(?(?:\.[*+]|\[\^|\\[wSd][*+{])|^\\*<[\w./| -]+>?$|^\[[A-Za-z _-]+\]$|^@[\w.]+@$|^__\w+__$|^\\\(|^[:@]pass(?:word)?$|^(?:ENC[([]|op:\/\/|vault:|env:|arn:|\{(?:env|file):|!(?:op|vault|secret|Ref|Sub|env)\b)/,
  /** Something written in place of a secret, or left of one after masking. */
  standIn:
    /\[redacted:|^[\W_]*$|^(?:[\w-]{0,12}[_-])?x{3}[x_-]*$|x{8}|\*{3}|•|…|^[\w -]*\.{3}|(?:^|[_-])your[_ -]|^your[a-z]*(?:key|token|secret|password)|[_ -]here$|^(?:insert|enter|replace)[_ -]|placeholder|redacted/i,
  /** What tests and manuals write: words that say so, such as `test-key` and `fake_client_secret`. */
  sample:
    /^(?:[a-z]{2,12}[_-]){0,3}(?:test(?:ing)?|dummy|fake|mock(?:ed)?|stub|sample|example|demo|invalid|bogus|expired|wrong|development)[_-]?(?:[a-z]{2,12}[_-]){0,3}(?:api)?(?:key|token|secret|password)(?:[_-](?:value|abc|xyz|\d{1,5}|0+))?$|^(?:[a-z]{2,4}[_-])?(?:dummy|fake|mock|stub|example|unused|not[_-](?:needed|required|used|set))$|^[a-z]{2,4}[_-]test$|^[a-z]{2,6}_$/i,
  /** Types, constants, and the words of messages and settings that follow "password:". */
  keyword:
    /^(?:-?\d|0x[\da-f]{1,8}|true|false|yes|no|on|off|null|nil|none|undefined|void|never|any|unknown|str|string|text|bytes?|char|varchar|int|integer|number|bool|boolean|object|function|symbol|array|list|dict|required|optional|missing|invalid|incorrect|wrong|expired|empty|unset|set|blank|hidden|hashed|confirm|(?:required|nullable)\|.*|masked|filtered|enabled|disabled|read|write|inherit|include|omit|same-origin|auto|default|always|ask|prompt|stdin|todo|tbd|n\/a|ok|error|failed|bearer|basic|this|self|await|new|not|value|password|passwd|passphrase|pass|pwd|token|key)[.!?]?$/i,
  version: /^(?:[~^]|[<>]=?|workspace:|npm:)?v?\d+\.[\dx]+(?:\.[\dx]+)?(?:$|[ +-])/,
  location:
    /^(?:[a-z][\w+.-]*:\/\/|\.{1,2}\/|~\/|[A-Za-z]:\\|(?:classpath|file):|\/[a-z_.-]+(?:\/[\w.@-]*)+$|\/[a-z_-]+$)|^[\w./-]+\.(?:pem|key|json|txt|p12|jks|crt|ya?ml|[jt]s|py|html)$/,
  /** Words with digits in them that say nothing about randomness. */
  technicalWord:
    /base(?:32|58|64)|b64|(?:sha|md|rsa|aes|hs|rs|es|utf|u?int|float|bytes|vec)[_-]?\d+|pbkdf2|argon2|oauth2|x509|pkcs-?\d+|ed25519|i18n|\b[uif](?:8|16|32|64)\b/gi,
  /** Where case changes, or letters meet digits. */
  change: /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g,
  word: /[A-Z]?[a-z]{3,}/g,
  /** A whole slot of a template, a piece of a regular expression, a path or a URL, or what masking left. */
  slot: /\[redacted:[\w-]+\]|\$?\{\{[^{}]*\}\}|[$#]\{[A-Za-z_][\w.]*(?:[:?|[( -](?:[^{}]|\{[^{}]*\})*)?\}|\$\([a-z./][\w./-]+(?: .*)?\)|<%.*%>|<[a-z][a-z_ -]{2,}>|\b0x[\da-fA-F]{1,8}\b|\{[a-z_]+(?:\.\w+|\[[\w'"]+\]|\([\w'"]*\))*\}|%(?:\(\w+\))?[sdvq]\b|\[\^?[^\][]{1,16}\](?:[*+]|\{\d+,?\d*\})|\\+[wSsd][*+]|^(?:[a-z]{2,}[\w+.-]*:\/\/|(?:~|\.{1,2})?\/[a-z._-]{3,}\/|[A-Z]:\\+[A-Za-z]{4}|ENC[([]|\{(?:env|file):|arn:|vault:).*|^[\w-]*(?:\*{3}|\.{3}|x{8}|[•…])[\w*.•…-]*$/g,
  /** Words, numbers that stand alone, and what separates them in a name or a sentence. */
  ordinary:
    /[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])|(?<![A-Za-z\d])(?:[A-Z]?[a-z]{2}|[A-Z]{2}|\d+)(?![A-Za-z\d])|[^!-~]|[_./:-]/g,
  keyAlphabet: /^[\w+/=.~:|%-]+$/,
};

export const valuePatterns = Object.values(PATTERNS);

/** Whether the value, which may be only the first word of one, stands for a secret, points at one, or is plainly something else. */
export function isPlaceholder(value: string): boolean {
  const head = value.slice(0, JUDGED_LENGTH);
  const { reference, keyword, version, location, sample } = PATTERNS;
  return isMasked(head) || [reference, keyword, version, location, sample].some((pattern) => pattern.test(head));
}

/** The same for a value whose two ends are known. A generated password can start as `$a.` does, or hold `{{`, by chance. */
export function isWholePlaceholder(value: string): boolean {
  return isPlaceholder(value) && !isJumble(value);
}

/** Whether much of the value is neither words nor slots, as with a password that is drawn from every printable character. */
export function isJumble(value: string): boolean {
  const rest = value.slice(0, JUDGED_LENGTH).replace(PATTERNS.slot, ' ').replace(PATTERNS.technicalWord, ' ');
  const odd = rest.replace(PATTERNS.ordinary, '').replace(/(.)\1+/g, '$1').length;
  return rest.length >= 8 && odd >= Math.max(4, rest.length * 0.3);
}

export function isLiteral(value: string): boolean {
  return !isWholePlaceholder(value);
}

function isMasked(head: string): boolean {
  // `\W` takes in the letters of other scripts, which make as good a password as any.
  return PATTERNS.standIn.test(head.replace(/[\u00c0-\u1fff\u3040-\ud7ff]/g, 'a'));
}

/** Whether letters and digits are mixed, as in `hunter2` and unlike `Uint8Array`. */
export function mixesLettersAndDigits(value: string): boolean {
  const rest = value.slice(0, JUDGED_LENGTH).replace(PATTERNS.technicalWord, '');
  return /\d/.test(rest) && /[A-Za-z]/.test(rest);
}

/** Whether the value looks generated: it keeps changing between case and digits, and is not made of words. */
export function looksRandom(value: string, minLength = 16): boolean {
  const head = value.slice(0, JUDGED_LENGTH);
  if (head.length < minLength || !PATTERNS.keyAlphabet.test(head)) return false;
  const rest = head.replace(PATTERNS.technicalWord, '');
  const changes = rest.match(PATTERNS.change)?.length ?? 0;
  const inWords = rest.match(PATTERNS.word)?.join('').length ?? 0;
  const digits = rest.replace(/\D/g, '').length;
  if (digits >= 6 && changes >= 1 && /[A-Za-z\d]{16}/.test(rest)) return true;
  return changes >= Math.max(3, head.length / 8) && inWords < head.length * (digits >= 3 ? 0.8 : 0.55);
}
