/**
 * - `person`: the person typed or attached it.
 * - `prose`: the agent wrote it, as Markdown.
 * - `message`: it is a part of the conversation, and so a row of `messages`.
 * - `answer`: it answers a prompt.
 * - `diff`: it changes a file, or offers to.
 */
export type Trait = 'person' | 'prose' | 'message' | 'answer' | 'diff';

/** The kinds of entry. The search index stores a kind by its position here. */
const TRAITS = {
  prompt: ['person', 'message'],
  attachment: ['person'],
  answer: ['prose', 'message', 'answer'],
  result: ['prose', 'message', 'answer'],
  thought: ['prose'],
  question: ['prose', 'message'],
  reply: ['person', 'message'],
  plan: ['prose'],
  command: [],
  file_view: [],
  edit: ['diff'],
  tool: [],
  compaction: ['prose'],
  failure: [],
  proposal: ['diff'],
} as const satisfies Record<string, readonly Trait[]>;

export type EntryKind = keyof typeof TRAITS;

export const ENTRY_KINDS = Object.keys(TRAITS) as readonly EntryKind[];

const BY_KIND: ReadonlyMap<string, readonly Trait[]> = new Map(Object.entries(TRAITS));

/** Whether a kind has all of these traits. */
export function hasTraits(kind: string, ...traits: readonly Trait[]): boolean {
  return traits.every((trait) => BY_KIND.get(kind)?.includes(trait));
}

export function kindsWith(...traits: readonly Trait[]): EntryKind[] {
  return ENTRY_KINDS.filter((kind) => hasTraits(kind, ...traits));
}

/** `hasTraits` as a condition on the column `kind`. */
export function hasTraitsSql(...traits: readonly Trait[]): string {
  return `kind IN ('${kindsWith(...traits).join("', '")}')`;
}
