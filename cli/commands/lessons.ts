import type { Command } from 'commander';
import { homeHider } from '../../display/hidden-home.js';
import { type LessonSection, lessonSections, NO_LESSONS } from '../../display/lessons.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import { withArchive } from '../context.js';
import { addExamples, addResultOptions, type ResultFlags } from '../options.js';
import { blockLines } from '../terminal/block.js';
import { style } from '../terminal/output.js';
import { placeOf, type ShortIds } from '../terminal/results/place.js';
import { printAnswer } from '../terminal/results/print-results.js';

const SHOWN_PLACES = 2;

export function define(command: Command): void {
  addResultOptions(command, 'lessons').action((flags: ResultFlags) =>
    withArchive(command, async (archive) => {
      const result = await archive.lessons(flags);
      // The text is for pasting into a file that others read.
      const sections = lessonSections(homeHider(null)(result));
      await printAnswer(command, archive, {
        places: sections.flatMap(({ lessons }) => lessons.flatMap((lesson) => lesson.places)),
        json: result,
        nothing: NO_LESSONS,
        text: (ids) => sections.map((section) => sectionLines(section, ids).join('\n')).join('\n\n'),
      });
    }),
  );
  addExamples(command, 'lessons --project .', 'lessons --since 3m --limit 30');
}

function sectionLines({ title, lessons, omitted }: LessonSection, ids: ShortIds): string[] {
  return [
    style.bold(title),
    ...lessons.flatMap(({ headline, details, places }) => [
      '',
      ...blockLines(headline, { indent: '  ', keep: [6, 1], colour: () => style.bold }),
      ...details.map((line) => `    ${safeLine(line)}`),
      ...places.slice(0, SHOWN_PLACES).map((place) => `    ${placeOf(place, ids)}`),
    ]),
    ...(omitted > 0 ? ['', style.dim(`  ${omitted} more. Raise --limit to see them.`)] : []),
  ];
}
