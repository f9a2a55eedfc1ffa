// How search takes text apart, for the hooks: they judge a prompt before they open the archive.
export { stemOf } from '../../search/text/stem.js';
export { STOP_WORDS } from '../../search/text/stop-words.js';
export { analyse } from '../../search/text/terms.js';
export { isIdeograph, scanWords } from '../../search/text/words.js';
