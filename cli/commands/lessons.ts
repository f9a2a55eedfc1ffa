import type { Command } from 'commander';
import { homeHider } from '../../display/hidden-home.js';
import { type LessonSection, lessonSections, NO_LESSONS } from '../../display/lessons.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import { withArchive } from '../context.js';
import { addExamples, addResultOptions, type ResultFlags } from '../options.js';
import { blockLines } from '../terminal/block.js';
import { EXIT, print, printJson, style, warn } from '../terminal/output.js';
import { placeOf, readFirstHint, type ShortIds } from '../terminal/results/place.js';

const SHOWN_PLACES = 2;

export function define(command: Command): void {
  addResultOptions(command, 'lessons').action((flags: ResultFlags) =>
    withArchive(command, async (archive) => {
      const result = await archive.lessons(flags);
      // The text is for pasting into a file that others read.
      const sections = lessonSections(homeHider(null)(result));
      const places = sections.flatMap(({ lessons }) => lessons.flatMap((lesson) => lesson.places));
      const [first] = places;
      if (!first) process.exitCode = EXIT.nothingFound;
      if (command.opts().json) return printJson(result);
      if (!first) return warn(NO_LESSONS);
      const ids = await archive.shortIds(places);
      await print(sections.map((section) => sectionLines(section, ids).join('\n')).join('\n\n'));
      if (process.stdout.isTTY) await print(['', style.dim(readFirstHint(command, first, ids))]);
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
