import type { Filter } from '../../query/filter.js';
import type { FilterOptions } from '../../query/filter-options.js';
import type { Transcript, TranscriptEntry } from '../../query/sessions/results.js';
import type { CodeBlock } from '../../query/transcript/results.js';
import type { Selection } from '../../query/transcript/selection.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Archive, ShowOptions } from './archive.js';
import { limitOf, startOf } from './options.js';

/** A transcript whose entries are fetched as they are read. */
export interface StreamedTranscript extends Omit<Transcript, 'entries'> {
  readonly entries: AsyncGenerator<TranscriptEntry>;
}

/** The ways to read one session. */
export interface SessionCalls extends Pick<Archive, 'show' | 'outline' | 'brief' | 'code' | 'patch'> {
  /** Like `show`, but it holds only a few megabytes at a time. */
  streamTranscript(id: string, options?: ShowOptions): Promise<StreamedTranscript>;
}

export function sessionCalls(db: Database, filter: (options: FilterOptions) => Filter): SessionCalls {
  const select = async (id: string, options: ShowOptions = {}): Promise<Selection> => {
    const { selectEntries } = await import('../../query/transcript/selection.js');
    return selectEntries(db, { id, from: startOf(options.from) }, filter(options), limitOf('show', options));
  };
  return {
    async show(id, options = {}) {
      const { readTranscript } = await import('../../query/transcript/entries.js');
      return readTranscript(db, { id, from: startOf(options.from) }, filter(options), limitOf('show', options));
    },
    async streamTranscript(id, options) {
      const { ENTRY_COLUMNS, streamRows } = await import('../../query/transcript/entries.js');
      const selection = await select(id, options);
      return { session: selection.session, entries: streamRows(db, selection, ENTRY_COLUMNS), next: selection.next };
    },
    async outline(id, options) {
      const { readOutline } = await import('../../query/transcript/outline.js');
      return readOutline(db, await select(id, options));
    },
    async brief(id, options) {
      const { readBriefFacts } = await import('../../query/transcript/brief-facts.js');
      const { briefMarkdown } = await import('../../display/brief.js');
      const facts = await readBriefFacts(db, await select(id, options));
      return { session: facts.session, markdown: briefMarkdown(facts) };
    },
    async code(id, options) {
      const { streamAnswers } = await import('../../query/transcript/entries.js');
      const { codeBlocksOf } = await import('../../display/code-blocks.js');
      const { shownText } = await import('../../display/entry-label.js');
      const selection = await select(id, options);
      const blocks: CodeBlock[] = [];
      for await (const { entry_id, seq, ...answer } of streamAnswers(db, selection)) {
        for (const { language, code } of codeBlocksOf(shownText(answer) ?? ''))
          blocks.push({ entry_id, seq, language, code });
      }
      return { session: selection.session, blocks };
    },
    async patch(id, options = {}) {
      const { readPatch } = await import('../../query/transcript/patch/patch.js');
      return readPatch(db, await select(id, options), options.path);
    },
  };
}
