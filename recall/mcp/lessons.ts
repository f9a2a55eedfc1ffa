import { lessonSections, NO_LESSONS } from '../../display/lessons.js';
import type { RestrictedArchive } from '../../library/archive/archive.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { excerpt } from '../frame.js';
import type { Answer } from './pages.js';
import { origin } from './results.js';

const LESSONS = 20;
const LINE_BYTES = 300;

export async function lessons(archive: RestrictedArchive, _: string, filter: FilterOptions): Promise<Answer> {
  const sections = lessonSections(await archive.lessons({ ...filter, limit: LESSONS }));
  const blocks = sections.flatMap(({ title, lessons: some, omitted }) =>
    some.map(({ headline, details, places }, at) => {
      const last = places.slice(0, 1).map((place) => `Entry ${place.entry_id}, ${origin(place, place.occurred_at)}`);
      const lines = [...[headline, ...details].map((line) => excerpt(line, LINE_BYTES)), ...last];
      const heading = at === 0 ? `${title}${omitted > 0 ? ` (${omitted} more are left out)` : ''}:\n` : '';
      return `${heading}- ${lines.join('\n  ')}`;
    }),
  );
  return { subject: 'Lessons of earlier sessions', blocks, otherwise: NO_LESSONS };
}
