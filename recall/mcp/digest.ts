import {
  type DigestStyle,
  digestTitle,
  groupHeading,
  groupSections,
  groupTotals,
  noWork,
} from '../../display/digest.js';
import type { RestrictedArchive } from '../../library/archive/archive.js';
import { UserError } from '../../pipeline/errors.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { excerpt } from '../frame.js';
import type { Answer } from './pages.js';

const STYLE: DigestStyle = {
  prose: (text) => text,
  code: (text) => `\`${text}\``,
  place: ({ session_id }) => `(${excerpt(session_id, 100)})`,
};

export async function digest(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  if (q !== '') throw new UserError('The mode digest takes no q. Narrow it with project, branch, since or until.');
  const found = await archive.digest(filter);
  const blocks = found.groups.map((group) =>
    [
      `- ${groupHeading(group, STYLE)}: ${groupTotals(group)}`,
      ...groupSections(group, STYLE).flatMap(({ name, items }) => [
        `  ${name}:`,
        ...items.map((item) => `  - ${item}`),
      ]),
    ].join('\n'),
  );
  return { subject: digestTitle(found), blocks, otherwise: noWork(found) };
}
