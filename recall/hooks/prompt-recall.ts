import type { RestrictedArchive } from '../../library/archive/archive.js';
import type { SearchHit } from '../../query/search-result.js';
import type { Exchange, Outline } from '../../query/sessions/exchanges.js';
import { cite, exchangeAt, exchangeLines } from '../cite.js';
import { BUDGET, excerpt, fitting, frame } from '../frame.js';
import type { Memory, Note } from './note.js';
import { isSpecific, stemsIn, type Topic, type TopicTerm, topicOf, WEIGHT } from './topic.js';

/** A turn of an earlier session that shares words with the prompt. */
interface RelatedTurn {
  readonly session: Outline;
  readonly exchange: Exchange | undefined;
  /** What matched outside the prompt and the answer, such as an error. */
  readonly seen: string | undefined;
  readonly evidence: number;
}

/** A topic whose terms are weighed by how seldom the project uses them. */
interface ProjectTopic extends Topic {
  /** The same terms, as they would weigh anywhere. */
  readonly typed: readonly TopicTerm[];
}

const SUBJECT = 'Earlier work that may bear on this';
const WEIGHED_WORDS = 24;
const LONGEST_WORD = 200;
const SEARCHED_WORDS = 6;
const CANDIDATES = 3;
const SHOWN = 2;
const LEAST_COVERAGE = 0.25;
/** A turn is about its session's title, the files that it changed, and this much of its prompt. */
const SUBJECT_CHARACTERS = 300;
const SENTENCE_END = /\n|(?<=[.!?]) /;
/** A second session is shown only if it has this share of the first one's evidence. */
const RUNNER_UP = 0.75;

/**
 * A search always ranks some session first, and a long session holds most words somewhere. So a hit is recalled only if
 * one of its turns holds enough of the prompt's words.
 */
export async function recallFor(archive: RestrictedArchive, asked: Topic, memory: Pick<Memory, 'has'>): Promise<Note> {
  const topic = await withinProject(archive, asked);
  const hits = mayRecall(topic) ? await candidatesFor(archive, topic) : [];
  const sessions = hits.length > 0 ? await archive.outlines({ hits, limit: hits.length }) : [];
  const related = hits
    .flatMap((hit) =>
      sessions
        .filter(({ session_id }) => session_id === hit.session_id)
        .flatMap((session) => bestTurnOf(topic, hit, session)),
    )
    .sort((a, b) => b.evidence - a.evidence);

  // Sessions that were already recalled are dropped last, so that a repeated prompt does not bring up weaker matches.
  const fresh = related
    .filter(({ evidence }) => evidence >= RUNNER_UP * (related[0]?.evidence ?? 0))
    .slice(0, SHOWN)
    .filter((turn) => !memory.has(markOf(turn)));
  const blocks = fitting(SUBJECT, fresh.map(blockOf), BUDGET.prompt);
  const shown = fresh.slice(0, blocks.length);
  return {
    kind: 'prompt',
    text: frame(SUBJECT, blocks, BUDGET.prompt),
    marks: shown.map(markOf),
    cites: shown.map(({ session }) => session.session_id),
  };
}

/** Every project has routine words of its own: its name, its main parts, its chores. A question may be about just those. */
async function withinProject(archive: RestrictedArchive, topic: Topic): Promise<ProjectTopic> {
  const weighed = keywordsOf(topic.terms, WEIGHED_WORDS);
  const common = topic.isQuestion ? [] : await archive.commonWords(weighed);
  const isRare = ({ word }: TopicTerm): boolean => weighed.includes(word) && !common.includes(word);
  return {
    ...topic,
    typed: topic.terms,
    terms: topic.terms.map((term) => (isRare(term) ? term : { ...term, weight: WEIGHT.routine })),
  };
}

/** Common words are slow to search for and say little, so long words, which are seldom common, come first. */
function keywordsOf(terms: readonly TopicTerm[], most: number): string[] {
  return terms
    .filter((term) => isSpecific(term) && term.word.length <= LONGEST_WORD)
    .sort((a, b) => b.weight - a.weight || b.word.length - a.word.length)
    .slice(0, most)
    .map(({ word }) => word);
}

async function candidatesFor(archive: RestrictedArchive, { terms, pastedError }: Topic): Promise<SearchHit[]> {
  const keywords = keywordsOf(terms, SEARCHED_WORDS);
  // An error is searched for whole, since the search rewards its words for standing in the same order.
  for (const query of [pastedError ?? [], keywords.join(' ')].flat()) {
    const found = await archive.search(query, { limit: CANDIDATES, plain: true });
    const hits = found.hits.filter(({ coverage }) => coverage >= LEAST_COVERAGE);
    if (hits.length > 0) return hits;
  }
  return [];
}

/** The session's turn that shares most with the prompt, if that is enough. */
function bestTurnOf(topic: ProjectTopic, { matches }: SearchHit, session: Outline): RelatedTurn[] {
  const termsIn = (...texts: (string | null | undefined)[]): TopicTerm[] => {
    const stems = stemsIn(texts.join('\n'));
    return topic.terms.filter(({ stem }) => stems.has(stem));
  };
  const named = topicOf(session.title ?? '')?.terms.filter(isSpecific) ?? [];
  const isRestated = named.length > 0 && named.every(({ stem }) => topic.terms.some((term) => term.stem === stem));
  const turns = new Set([...matches.map(({ seq }) => exchangeAt(session, seq)), session.exchanges[0]]);
  const related = [...turns].flatMap((exchange): RelatedTurn[] => {
    const { asked, answer, files = [] } = exchange ?? {};
    const inSubject = termsIn(session.title, asked?.slice(0, SUBJECT_CHARACTERS), ...files.slice(0, 10));
    const spoken = new Set([...inSubject, ...termsIn(asked, answer)]);
    const snippets = matches.filter(({ seq }) => exchangeAt(session, seq) === exchange).map(({ snippet }) => snippet);
    // Words that are scattered over a long answer are there by chance, so only one passage counts.
    const [best] = [...(answer ?? '').split(SENTENCE_END), ...snippets]
      .map((passage) => ({ passage, terms: [...new Set([...inSubject, ...termsIn(passage)])] }))
      .sort((a, b) => weightOf(b.terms) - weightOf(a.terms));
    if (!best || !isEnough(topic, best.terms, inSubject, topic.oneWordIsEnough || isRestated)) return [];
    const printed = best.terms.filter((term) => !spoken.has(term));
    const seen = printed.some(isSpecific) ? best.passage : undefined;
    // Words that were said count for more than those that a program printed.
    return [{ session, exchange, seen, evidence: weightOf([...spoken]) + weightOf(printed) / 2 }];
  });
  return related.sort((a, b) => b.evidence - a.evidence).slice(0, 1);
}

/** False if not even a turn with all the words would be enough. */
function mayRecall(topic: ProjectTopic): boolean {
  return isEnough(topic, topic.terms, topic.terms, true);
}

/** The longer a prompt, the more of its words any turn shares by chance, and the more of them are beside the point. */
function isEnough(
  { typed }: ProjectTopic,
  shared: readonly TopicTerm[],
  inSubject: readonly TopicTerm[],
  oneWordIsEnough: boolean,
): boolean {
  const specific = (some: readonly TopicTerm[]): number => weightOf(some.filter(isSpecific));
  const [wanted, held] = [specific(typed), specific(shared)];
  if (held === 0) return false;
  if (wanted < 2 * WEIGHT.word) return held === wanted && (oneWordIsEnough || wanted > WEIGHT.word);
  // One rare word will do among the project's routine ones, if the turn was about every one of them.
  const isAllInSubject = typed.filter(isSpecific).every(({ stem }) => inSubject.some((term) => term.stem === stem));
  if (isAllInSubject && (oneWordIsEnough || wanted > 2 * WEIGHT.word)) return true;
  // In a large archive, some passage holds any two plain words by chance.
  const twoWillDo =
    oneWordIsEnough || specific(inSubject) >= 2 * WEIGHT.word || shared.some(({ weight }) => weight === WEIGHT.name);
  return held >= (twoWillDo ? 2 : 3) * WEIGHT.word && weightOf(shared) >= Math.sqrt(weightOf(typed));
}

function weightOf(terms: readonly TopicTerm[]): number {
  return terms.reduce((sum, { weight }) => sum + weight, 0);
}

function markOf({ session }: RelatedTurn): string {
  return `session ${session.session_id}`;
}

function blockOf({ session, exchange, seen }: RelatedTurn): string {
  return [
    `- ${cite(session, exchange?.occurred_at ?? session.updated_at)}`,
    // A "yes, do it" tells nothing.
    ...(exchange
      ? exchangeLines(
          { ...exchange, asked: topicOf(exchange.asked ?? '') && exchange.asked },
          { asked: 160, answer: seen ? 220 : 320, files: 110 },
        )
      : []),
    ...(seen ? [`  Seen: ${excerpt(seen, 160)}`] : []),
  ].join('\n');
}
