// Lessons as a part of an AGENTS.md.
import type { LessonsResult } from '../query/lessons/results.js';
import { homeHider } from './hidden-home.js';
import { lessonSections } from './lessons.js';
import { codeSpan, plain } from './markdown.js';

export interface CopyableLessons extends LessonsResult {
  /** A list item for each lesson, in the order of `lessonSections`. Others read that file, so `~` stands for a home. */
  readonly markdown: readonly (readonly string[])[];
}

export function withMarkdown(result: LessonsResult): CopyableLessons {
  const markdown = lessonSections(homeHider(null)(result)).map(({ lessons }) =>
    lessons.map(({ headline, facts }) =>
      [
        `- ${plain(headline)}`,
        ...facts.map(({ lead, code }) => `  - ${plain(lead)}${code === null ? '' : ` ${codeSpan(code)}`}`),
      ].join('\n'),
    ),
  );
  return { ...result, markdown };
}
