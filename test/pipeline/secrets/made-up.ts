/** Made-up key material is generated, so that no secret scanner finds any in this file. */
function generate(alphabet: string, length: number): string {
  let state = length;
  return Array.from({ length }, () => {
    state = (state * 48_271 + 11) % 2_147_483_647;
    return alphabet[state % alphabet.length];
  }).join('');
}
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
export const mixed = (length: number) => generate(`${UPPER}abcdefghijklmnopqrstuvwxyz0189`, length);
export const upper = (length: number) => generate(UPPER, length);
export const hex = (length: number) => generate('0123456789abcdef', length);
export const base64 = (text: string) => Buffer.from(text).toString('base64');
export const armour = (edge: string, type = 'RSA PRIVATE KEY') => `-----${edge} ${type}-----`;
export const BODY = [mixed(64), `${mixed(62)}+/`, `${mixed(10)}==`];
export const pem = (type?: string) => [armour('BEGIN', type), ...BODY, armour('END', type)];
export const JWT = [base64('{"alg":"HS256"}'), base64('{"sub":"12345"}'), mixed(43)].join('.');

export const prefixLines = (prefix: string, text: string) => prefix + text.replaceAll('\n', `\n${prefix}`);
