import { UserError } from '../../../pipeline/errors.js';

/** Why a file cannot serve as the archive. `doctor` reports its parts; other commands print it whole. */
export class Refusal extends UserError {
  constructor(
    readonly code: 'not-an-archive' | 'newer-format' | 'cannot-open' | 'stray-wal',
    readonly problem: string,
    readonly remedy: string,
  ) {
    super(`${problem}\n${remedy}`);
  }
}
