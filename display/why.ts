// What `why` says of its result. Stored text in it is for the caller to make safe.
import type { FileHistory, Reply } from '../query/sessions/results.js';
import type { WhyCommit, WhyResult, WhySession, WhyTurn } from '../query/why/results.js';
import { costText } from './cost.js';
import { describeFileWork } from './findings.js';
import { counted, grouped } from './format.js';

export type Labelled = readonly [label: string, text: string];

const FILES_NAMED = 3;

export function nothingWrote({ target, kind, commits }: WhyResult): string {
  if (kind === 'range' && commits.length === 0) return `There are no commits in ${target}.`;
  const [only, other] = commits;
  const origin = kind === 'lines' && only && !other ? ` It comes from ${commitName(only)}` : '';
  return `No session is known to have written ${target}.${origin}`;
}

export function commitName({ commit, subject }: WhyCommit): string {
  return `${commit.slice(0, 7)} ${subject}`;
}

export function commitShare({ lines, lines_matched, session_ids }: WhyCommit): string {
  if (session_ids.length === 0) return 'no session';
  return lines_matched === 0 ? 'committed by a session' : `${grouped(lines_matched)} of ${counted(lines, 'line')}`;
}

/** How much of the change the sessions wrote, and where the rest is. */
export function describeShare({ lines, lines_matched, unmatched }: WhyResult): string[] {
  if (lines === 0) return [];
  const rest = lines - lines_matched;
  if (rest === 0) return lines === 1 ? [] : [`Sessions wrote all ${counted(lines, 'line')}.`];
  const files = unmatched.slice(0, FILES_NAMED).map(({ path, lines }) => `${path} (${grouped(lines)})`);
  const others = unmatched.length > FILES_NAMED ? ` and ${counted(unmatched.length - FILES_NAMED, 'more file')}` : '';
  const percent = Math.min(Math.max(Math.round((100 * rest) / lines), 1), lines_matched > 0 ? 99 : 100);
  return [
    `No session here wrote ${grouped(rest)} of ${counted(lines, 'line')} (${percent}%): ${files.join(', ')}${others}.`,
  ];
}

/** `Wrote 12 lines and committed, in 2 turns that cost ~$0.40`. */
export function describePart(session: WhySession): string {
  const { lines, evidence, turns } = session;
  const committed = evidence.some((kind) => kind !== 'lines');
  const did = lines === 0 ? 'Committed, with no logged edit of these lines' : `Wrote ${counted(lines, 'line')}`;
  const cost = session.estimated_cost_usd === null ? '' : ` that cost ${costText(session)}`;
  return `${did}${lines > 0 && committed ? ' and committed' : ''}, in ${counted(turns.length, 'turn')}${cost}`;
}

/** A range reads as a story, in the order of the work. */
export function inTellingOrder({ kind, sessions }: WhyResult): readonly WhySession[] {
  const start = ({ turns }: WhySession): string => turns[0]?.occurred_at ?? '';
  return kind === 'range' ? sessions.toSorted((a, b) => start(a).localeCompare(start(b))) : sessions;
}

/** The turns that wrote most, in order. */
export function mainTurns({ turns }: WhySession, most: number): WhyTurn[] {
  const largest = new Set(turns.toSorted((a, b) => b.lines - a.lines).slice(0, most));
  return turns.filter((turn) => largest.has(turn));
}

/** `previous` is the turn that is shown before it, whose request is not repeated. */
export function turnWords({ asked, reply, reason, answer }: WhyTurn, previous?: WhyTurn): Labelled[] {
  const words: Labelled[] = [
    ['Asked', asked === previous?.asked ? '' : (asked ?? '')],
    ...(reply ? replyWords(reply) : []),
    ['Reason', reason ?? ''],
    ['Outcome', answer ?? ''],
  ];
  return words.filter(([, text]) => text !== '');
}

/** The requests that `blame` shows. */
export function requestWords({ asked, replies = [] }: FileHistory, most = asked.length): Labelled[] {
  return asked
    .slice(0, most)
    .flatMap((prompt): Labelled[] => [
      ['Asked', prompt],
      ...replies.filter((reply) => reply.asked === prompt).flatMap(replyWords),
    ]);
}

/** As `describeFileWork`, also for a session that has a part in a line and logged no edit of its file. */
export function describeBlamed(history: FileHistory, files: string): string {
  if (!history.evidence || history.edits > 0) return describeFileWork(history, files);
  return history.evidence.includes('lines')
    ? `Wrote ${files} with a command`
    : `Committed ${files}, with no logged edit`;
}

export function lineIgnored(reason: string): string {
  return `The line was ignored, so this is for the whole file. ${reason}`;
}

function replyWords({ question, text }: Reply): Labelled[] {
  return [
    ['Question', question],
    ['Replied', text],
  ];
}
