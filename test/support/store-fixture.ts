import type { Files } from './scratch-store.js';

/**
 * One way in which a source stores history. A source joins the conformance suite with a file
 * `test/sources/conformance/<name>.ts` that exports `STORES`, a list of these.
 */
export interface StoreFixture {
  readonly name: string;
  /**
   * `log`: a record on each line, appended, so that an unfinished end is no damage.
   * `xml`: rewritten whole, and read around its damage. `json` and `sqlite`: damage may cost the file.
   */
  readonly format: 'log' | 'xml' | 'json' | 'sqlite';
  /** The file that holds the turns, below the root. The suite cuts and damages it. */
  readonly file: string;
  /**
   * The store's files after a turn for each word. A turn has the prompt `ask <word>` and the answer `answer <word>`,
   * and does not change when more follow. `note` goes into every other field that holds free text, such as a
   * title, a thought, a command, its output, a diff and a tool's input: the suite plants a secret there.
   */
  render(words: readonly string[], note: string): Files | Promise<Files>;
}
