import { JUDGE_VERSION } from '../../pipeline/commands/judge.js';
import { hashOf } from '../../pipeline/hash.js';
import { withLogsInOrder } from '../../pipeline/merge/merge.js';
import type { Session } from '../../pipeline/model.js';
import { PRICES } from '../../pipeline/prices.js';
import { createRedactor, type Redactor } from '../../pipeline/secrets/redactor.js';
import { dropRecalled, RECALLED_VERSION } from '../../pipeline/stages/drop-recalled.js';
import { judgeSession } from '../../pipeline/stages/judge.js';
import { priceSession } from '../../pipeline/stages/price.js';
import { redactSession } from '../../pipeline/stages/redact.js';
import { INDEX_VERSION } from '../../search/index/version.js';
import { PASSAGES_VERSION } from '../../search/meaning/passages.js';
import { listIn, type Meta, type VersionKey } from '../../sinks/duckdb/schema/meta.js';
import { hasCurrentSchema } from '../../sinks/duckdb/schema/upgrade.js';
import { commentsSql } from '../../sinks/duckdb/schema/views.js';
import { settleDelegatedChats } from '../../sinks/duckdb/write/delegated-chats.js';
import type { Writer } from '../../sinks/duckdb/write/writer.js';
import type { NamedPrivacy } from '../settings/privacy.js';

/** Something that an archive holds, and that follows from its rows, the settings and this release. */
export interface Derivation {
  /** Where `_etl.meta` stores its version. */
  readonly key: VersionKey;
  /** An archive that stores another has it derived again. A version that is a number is raised with a change of rules. */
  readonly version: string;
  /** For another version: drops what that one left, before anything is loaded. */
  reset?(writer: Writer, former: string | undefined): Promise<void>;
  /** For another version: mends a stored session. All entries share one pass. A stage does it for what is loaded. */
  revise?(session: Session): Session;
  /** On every write, when all sessions are stored. It looks at `all` of them, or else at those that changed. */
  update?(writer: Writer, all: boolean): Promise<void>;
}

const OUTCOMES: Derivation = { key: 'outcomes_version', version: JUDGE_VERSION, revise: judgeSession };

const CHATS: Derivation = {
  key: 'chats_version',
  version: '1',
  update: ({ db, sessions }, all) => settleDelegatedChats(db, sessions, all),
};

/** Titles and openings are laid out anew whenever a session is saved. */
const OPENINGS: Derivation = { key: 'openings_version', version: '1', revise: (session) => session };

const INDEX: Derivation = {
  key: 'index_version',
  version: INDEX_VERSION,
  async reset({ index, sessions }) {
    index.invalidate();
    if (sessions.wasEmpty) await index.restart();
  },
  update: ({ index }) => index.finish(),
};

/** What a reader needs. Any other difference waits for the next run, and does not make an archive "older". */
export const FOR_READING: readonly Derivation[] = [OUTCOMES, OPENINGS, CHATS, INDEX];

/** All that is derived. Each entry may rely on those before it. */
export function derivationsUnder(privacy: NamedPrivacy, redactor: Redactor): Derivation[] {
  return [
    {
      key: 'comments_version',
      version: hashOf(commentsSql()),
      reset: ({ db }) => db.script(`BEGIN; ${commentsSql()} COMMIT;`),
    },
    {
      key: 'rules_id',
      version: redactor.rulesId,
      async reset(writer) {
        // The id alone does not tell a lost config file from a release with other rules.
        writer.saveMeta({ own_patterns: String(redactor.rulesId !== createRedactor().rulesId) });
        // Earlier versions of rows may hold what the new rules find.
        if (!writer.sessions.wasEmpty) await writer.sessions.markErased();
      },
      // An error is a line that was cut, perhaps inside a secret, so it is taken again from the redacted output.
      revise: (session) => judgeSession(redactSession(session, redactor)),
    },
    {
      key: 'recalled_version',
      version: RECALLED_VERSION,
      reset: async ({ sessions }) => (sessions.wasEmpty ? undefined : sessions.markErased()),
      revise: dropRecalled,
    },
    { key: 'order_version', version: '1', revise: withLogsInOrder },
    {
      key: 'prices_version',
      version: `${PRICES.version} ${PRICES.rules}`,
      reset: async (writer) => writer.saveMeta({ prices_date: PRICES.date }),
      revise: priceSession,
    },
    OPENINGS,
    OUTCOMES,
    {
      key: 'exclude_id',
      version: privacy.excludeId,
      async reset({ db, exclusions }, former) {
        // Every unit becomes due, also one whose root this run does not see.
        await db.run('UPDATE _etl.units SET fingerprint = NULL');
        exclusions.changeList(listIn(former), listIn(privacy.excludeId));
      },
      async update(writer) {
        for (const { id, entries } of await writer.projects.excluded(privacy)) {
          if (writer.sessions.standing(id) !== 'new') continue;
          writer.exclusions.add(id, 'excluded', entries);
          writer.exclusions.noteDoubt(id);
        }
        await writer.eraseKeptOut();
      },
    },
    {
      key: 'copies_version',
      version: '2',
      update: ({ copies, newlyKeptOut }, all) => copies.settle(all, newlyKeptOut),
    },
    CHATS,
    {
      key: 'projects_version',
      version: hashOf(2, privacy.aliasesId, privacy.excludeId),
      update: ({ projects }, all) => projects.settle(privacy, all),
    },
    INDEX,
    // Only what needs no model. The vectors that are missing are made once the rows are published.
    { key: 'passages_version', version: PASSAGES_VERSION, update: ({ index }) => index.settleVectors() },
  ];
}

/** Those of the derivations that an archive holds in another version, or not at all. */
export function staleIn(meta: Meta, derivations: readonly Derivation[]): Derivation[] {
  return derivations.filter(({ key, version }) => meta[key] !== version);
}

export function isCurrent(meta: Meta, derivations: readonly Derivation[]): boolean {
  return hasCurrentSchema(meta) && staleIn(meta, derivations).length === 0;
}
