import { patternRule, type Rule } from './rule.js';
import { isLiteral, looksRandom } from './values.js';

export const urlRules: readonly Rule[] = [
  // People rarely escape the password, so it runs to the last `@` before the path.
  patternRule(
    'url-password',
    ['://', ':\\/\\/'],
    /:\\?\/\\?\/[^\s:/?#"'`<>[\\]{0,128}:(?!\d{1,5}(?:[?#]|[,;]\w{1,40}[=:]))([^\s/"`]{1,512})@(?=[\w[$%{/<-])/,
    (password) => isLiteral(password) && !/['\\],|\\n/.test(password),
  ),
  // With a slash in it, it has to be told from `host:8080/a@b` and `host:port/@scope`.
  patternRule(
    'url-password',
    ['://'],
    /:\/\/[\w.%+-]{0,128}:(?!\d{1,5}[/?#,;]|[/\\${%<*]|port\b)([^\s/"'`@:]{1,128}\/[^\s"'`@:]{0,128}[^\s"'`@:/])@(?=[\w[])/i,
    isLiteral,
  ),
  patternRule('url-token', ['://'], /:\/\/([\w-]{20,255})(?::(?:x-oauth-basic)?)?@(?=\w)/, looksRandom),
  // Go's MySQL driver and Oracle's JDBC driver have address forms of their own.
  patternRule('url-password', ['@tcp(', '@unix('], /(?<=[\s"'`=][\w.-]{1,64}:([^\s"'`:]{1,128}))@/, isLiteral),
  patternRule('url-password', ['jdbc:oracle:'], /jdbc:oracle:\w{1,8}:\w{1,64}\/([^\s"'@]{1,128})@/, isLiteral),
  patternRule(
    'url-signature',
    ['sig=', 'signature='],
    /(?<=(?:[?&]|&amp;|\\u0026)(?:X-Amz-|X-Goog-)?)sig(?:nature)?=([\w%+/-]{20}[\w%+/=-]*)/i,
  ),
  patternRule('api-key', ['key='], /(?<=[?&])key=([\w-]{20,255})(?![\w-])/, (key) => looksRandom(key) && !isId(key)),
];

/** `?key=` also carries cache keys and record ids. */
function isId(value: string): boolean {
  return /^[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}$|^[a-f\d]{40}$|^[a-f\d]{64}$/i.test(value);
}
