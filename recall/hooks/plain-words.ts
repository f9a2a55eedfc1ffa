import { stemOf } from '../../search/text/stem.js';

/** Stemmed at the first question, since only the hook for a prompt asks any. */
function stems(words: string): Pick<ReadonlySet<string>, 'has'> {
  let known: ReadonlySet<string> | undefined;
  return {
    has(stem) {
      known ??= new Set(words.split(/\s+/).map(stemOf));
      return known.has(stem);
    },
  };
}

/** Talk that is about the conversation and not the work, beyond the search's stop words. Folded, as the index has it. */
export const CHATTER = stems(
  `hello hey hiya morning afternoon evening night bye goodbye thanks thank thx cheers please pls sorry okay yes yeah yep
  nope sure fine good great nice cool perfect awesome excellent amazing lovely wonderful well wow hmm oops lol haha lgtm
  right wrong true agree sounds looks seems sense job mate friend joke fun welcome appreciate help ready done
  ahead continue proceed carry stop wait hold never mind nevermind forget remember recall remind think know guess wonder
  want need like let try tell say ask mean see got get give take make keep put come go going went thing stuff something
  anything everything nothing someone anyone way lot bit little much many few less least really actually basically maybe
  perhaps probably quite rather pretty still already yet now today tomorrow yesterday ago earlier later last next first
  second previous previously another else even ever every always sometimes often instead though although however since
  might must may shall cannot won one two three out off over under above below back around without within along away
  down upon via etc time day week weekend month year moment minute happen possible able idea question answer explain
  monday tuesday wednesday thursday friday saturday sunday
  hallo danke dank vielen bitte schon gut weiter nein und oder aber der die das den dem des ein eine einen ist sind
  nicht ich wir sie mit von fur auf wie warum kann kannst noch auch dass wird
  hola gracias muchas favor bien buenos dias que los las una por para con del como pero esta este esto
  bonjour salut merci beaucoup oui non les est pas pour dans avec sur qui une cette comment
  ola obrigado obrigada nao sim uma
  привет спасибо большое пожалуйста хорошо отлично нет что как это для или все почему так давай дальше продолжай
  你好 谢谢 好的 继续 可以 什么 怎么 这个 一下 我们 感謝 감사 안녕`,
);

/** Words of nearly every programming task. They can support a match, and never make one. */
export const ROUTINE = stems(
  `add remove delete create change update edit modify write read rewrite rename move copy replace fix run rerun retry
  check test build compile start finish open close show print list find look use work implement refactor clean cleanup
  improve review commit push pull merge branch revert undo redo apply set call return handle support include format
  code file folder directory line function method class variable value name type string number comment project repo
  repository app application program script command output input result error bug issue problem fail failure break pass
  warning message feature task step plan part case example version new old current existing latest better best simple
  short shorter long longer small smaller big bigger large fast faster quick quickly whole entire rest correct proper
  properly different summary summarize summarise describe detail option approach solution main src unit user data
  doc docs readme top bottom end config configure setting install log package dependency`,
);
