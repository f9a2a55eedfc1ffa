import { ENTRY_KINDS } from '../../pipeline/kinds.js';

/** Raise it with any change to the words, terms, documents or tables of the index. */
const LAYOUT = 8;

/** An index of another version is rebuilt by the next run. Documents name their kind by its number, so the kinds count too. */
export const INDEX_VERSION = `${LAYOUT} ${ENTRY_KINDS.join()}`;
