// The model reads English. To it, all texts in one other language are alike, whatever they say.

/** Of a text's letters. */
const LEAST_LATIN_SHARE = 0.7;

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));
/** Common words that the other languages in Latin letters lack. */
const ENGLISH = setOf(`the and that this with you it are be not have from what why how can should would when which there
  they does did but or if about`);
/** Common words of those languages that are rare in English, also in talk about code. */
const FOREIGN = setOf(`der das und nicht ist ein eine einen den dem warum wie wird auf für mit ich bitte
  le la les des est pas une pour dans pourquoi je qui que avec sur de du el los las por una es qué cómo para se
  il che di perché sono della não uma em com het een niet waarom zijn och inte är att varför og ikke
  się nie jest czy dlaczego proč že ja ei miksi bir için neden ve yang dan tidak untuk không của và`);
/** A word that stands by itself, and is no part of a name, a path or a flag. */
const PLAIN_WORD = /(?<=^|[\s¿¡"(])\p{L}\p{Ll}*(?=$|[\s"),;!?]|[.:](?:\s|$))/gu;

/** True also of a text that gives no sign of its language, such as a few keywords. */
export function mayBeEnglish(text: string): boolean {
  const latin = text.match(/\p{Script=Latin}/gu)?.length ?? 0;
  if (latin === 0 || latin < LEAST_LATIN_SHARE * lettersIn(text)) return false;
  const words = text.match(PLAIN_WORD) ?? [];
  const foreign = words.filter((word) => FOREIGN.has(word.toLowerCase()) || /^\p{Ll}*\P{ASCII}/u.test(word));
  return foreign.length <= words.filter((word) => ENGLISH.has(word.toLowerCase())).length;
}

export function lettersIn(text: string): number {
  return text.match(/\p{L}/gu)?.length ?? 0;
}
