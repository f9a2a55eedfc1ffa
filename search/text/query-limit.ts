/** In characters. The viewer's page keeps to it too. */
export const MAX_QUERY = 4000;
