// The page and the server both keep to it.

/** Of an address, as it is sent. Firefox holds none that is longer. */
export const MOST_ADDRESS_BYTES = 1_000_000;

export const ADDRESS_TOO_LONG =
  'The text is too long: an address holds 1 MB, which is about 500,000 Latin letters or 160,000 others. Use a part of it.';
