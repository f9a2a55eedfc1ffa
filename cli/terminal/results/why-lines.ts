import { counted } from '../../../display/format.js';
import {
  commitName,
  commitShare,
  describePart,
  describeShare,
  inTellingOrder,
  type Labelled,
  mainTurns,
  turnWords,
} from '../../../display/why.js';
import { withEllipsis } from '../../../pipeline/text/ellipsis.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { WhyResult, WhySession } from '../../../query/why/results.js';
import { hangingLines, spacedLines } from '../block.js';
import { style } from '../output.js';
import { headingLines } from './heading.js';
import type { ShortIds } from './place.js';

const TURNS_SHOWN = 4;
const PATHS_SHOWN = 3;
const CHARACTERS = 320;

export function whyLines(result: WhyResult, ids: ShortIds): string[] {
  const commits = result.commits.map((one) => `${safeLine(commitName(one))}  ${style.dim(`(${commitShare(one)})`)}`);
  const notes = [...describeShare(result), ...(result.more ? ['More sessions have a part in it. Raise --limit.'] : [])];
  const blocks = [
    commits.length > 0 ? commits : ['Not committed'],
    ...inTellingOrder(result).map((session) => sessionLines(session, ids)),
    notes.flatMap((note) => hangingLines(safeLine(note), '  ')),
  ];
  return spacedLines(blocks);
}

function sessionLines(session: WhySession, ids: ShortIds): string[] {
  const turns = mainTurns(session, TURNS_SHOWN);
  const others = session.turns.length - turns.length;
  return [
    ...headingLines({ ...session, seq: turns[0]?.seq, occurred_at: turns[0]?.occurred_at ?? null }, ids),
    `  ${describePart(session)}`,
    ...turns.flatMap((turn, n) => {
      const { seq, lines, paths } = turn;
      const more = paths.length > PATHS_SHOWN ? ` and ${paths.length - PATHS_SHOWN} more` : '';
      const place = `#${seq}  ${counted(lines, 'line')} in ${safeLine(paths.slice(0, PATHS_SHOWN).join(', '))}${more}`;
      const heading = session.turns.length > 1 && lines > 0 ? ['', `  ${style.dim(place)}`] : [];
      return [...heading, ...turnWords(turn, turns[n - 1]).flatMap(labelledLines)];
    }),
    ...(others > 0 ? ['', style.dim(`  … ${counted(others, 'smaller turn')}, which --json lists`)] : []),
  ];
}

function labelledLines([label, text]: Labelled): string[] {
  const start = withEllipsis(safeLine(text), CHARACTERS);
  return hangingLines(`  ${style.dim(`${label}:`)} ${start}`, '  ');
}
