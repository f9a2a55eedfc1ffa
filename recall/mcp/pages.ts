import { UserError } from '../../pipeline/errors.js';
import { BUDGET, front, heading, inert } from '../frame.js';

/** The whole of an answer, of which a call returns one page. */
export interface Answer {
  readonly subject: string;
  /** A block is split between pages only when it is longer than one. They are made only as far as they are read. */
  readonly blocks: AsyncIterable<string> | Iterable<string>;
  /** Stands in for the page when there is no block. */
  readonly otherwise: string;
}

const FOOTER_BYTES = 64;

/** Null when there is no block. The `notes` follow the heading of every page. */
export async function pageOf(
  { subject, blocks }: Answer,
  wanted: number,
  notes: readonly string[] = [],
): Promise<string | null> {
  const head = inert([heading(subject), ...notes].join('\n'));
  const room = BUDGET.page - Buffer.byteLength(head) - FOOTER_BYTES;
  let number = 1;
  let page = '';
  for await (const block of blocks) {
    for (let rest = `\n${inert(block)}`; rest !== ''; ) {
      const left = room - Buffer.byteLength(page);
      const piece = front(rest, left);
      if (piece === rest || (piece !== '' && (left > room / 2 || front(rest, room) !== rest))) {
        page += piece;
        rest = rest.slice(piece.length);
      }
      if (rest === '') break;
      if (number === wanted) return `${head}${page}\nThere is more: repeat the call with page ${number + 1}.`;
      number++;
      page = '';
      if (!rest.startsWith('\n')) rest = `\n${rest}`;
    }
  }
  if (page === '') return null;
  if (number < wanted) throw new UserError(`There is no page ${wanted}. The last is page ${number}.`);
  return head + page;
}
