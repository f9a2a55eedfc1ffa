/** Raise it with any change to the words, terms, documents or tables of the index: the next run then rebuilds it. */
export const INDEX_VERSION = '4';
