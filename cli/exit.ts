export const EXIT = { nothingFound: 1, failed: 2, incomplete: 3 } as const;
