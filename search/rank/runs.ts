// A pasted error is a run of words that one entry has in the same order. BM25 cannot see that, and it thinks little of
// output, where errors are.

import type { Corpus } from '../index/corpus.js';
import type { Occurrences } from '../index/occurrences.js';
import { inBoth } from '../index/stretches.js';
import type { Clause } from '../text/clauses.js';
import type { ScoredClause } from './evidence.js';

/** Fewer words than this, stop words included, are keywords. They are not typed in the order of any text. */
const SHORTEST_RUN = 4;

/** Two clauses that are neighbours in the query, and how many positions of stop words and numbers lie between them. */
interface Link {
  readonly first: Occurrences;
  readonly second: Occurrences;
  readonly gap: number;
  readonly weight: number;
}

/** By entry: the share of the query's links that one of its documents has. Links between rare words weigh more. */
export function runShares(
  corpus: Corpus,
  parts: readonly string[],
  clauses: readonly ScoredClause[],
): Map<number, number> {
  const links = parts.length < SHORTEST_RUN ? [] : linksOf(parts, clauses);
  const shares = new Map<number, number>();
  if (links.length < 2) return shares;
  const held = new Map<number, number>();
  for (const link of links) {
    for (const document of documentsWith(link)) held.set(document, (held.get(document) ?? 0) + link.weight);
  }
  const all = links.reduce((sum, { weight }) => sum + weight, 0);
  for (const [document, weight] of held) {
    const entry = corpus.entryOf[document] as number;
    shares.set(entry, Math.max(shares.get(entry) ?? 0, weight / all));
  }
  return shares;
}

/** Reads the query from left to right. Numbers and unknown words are passed over: they differ from one time to the next. */
function linksOf(parts: readonly string[], clauses: readonly ScoredClause[]): Link[] {
  const spelt = clauses
    .filter(({ occurrences }) => occurrences.documents.length > 0)
    .map((each) => ({ ...each, spelling: partsOf(each.clause) }))
    .filter(({ spelling }) => spelling.some((part) => !/^\d/.test(part)))
    .sort((a, b) => b.spelling.length - a.spelling.length);
  const links: Link[] = [];
  let previous: { clause: ScoredClause; end: number } | undefined;
  for (let at = 0; at < parts.length; at++) {
    const clause = spelt.find(({ spelling }) => spelling.every((part, n) => part === parts[at + n]));
    if (!clause) continue;
    if (previous) {
      const weight = previous.clause.entryIdf + clause.entryIdf;
      links.push({ first: previous.clause.occurrences, second: clause.occurrences, gap: at - previous.end, weight });
    }
    previous = { clause, end: at + clause.spelling.length };
    at = previous.end - 1;
  }
  return links;
}

/** None for a clause with alternatives, which has no one place in the query. */
function partsOf({ patterns }: Clause): string[] {
  return patterns.length > 1 ? [] : patterns.flatMap(({ words }) => words.flatMap(({ parts }) => parts));
}

function documentsWith(link: Link): number[] {
  const { documents } = link.first;
  const pairs = inBoth(documents, link.second.documents);
  const found: number[] = [];
  for (let n = 0; n < pairs.length; n += 2) {
    if (holds(link, pairs[n] as number, pairs[n + 1] as number)) found.push(documents[pairs[n] as number] as number);
  }
  return found;
}

/** `inFirst` and `inSecond` are the places of one document among the documents of the two clauses. */
function holds({ first, second, gap }: Link, inFirst: number, inSecond: number): boolean {
  const { starts, lengths } = first;
  const others = second.starts;
  const end = second.tos[inSecond] as number;
  let j = second.froms[inSecond] as number;
  for (let i = first.froms[inFirst] as number, last = first.tos[inFirst] as number; i < last && j < end; i++) {
    const expected = (starts[i] as number) + (lengths[i] as number) + gap;
    while (j < end && (others[j] as number) < expected) j++;
    if (j < end && others[j] === expected) return true;
  }
  return false;
}
