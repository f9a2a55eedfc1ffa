// A year of work with every agent, half of it in one git repository.
import { join } from 'node:path';
import { makeRepository, type Repository } from '../make-repository.js';
import type { Counts } from '../subject.js';
import { developer, type Session } from './sessions.js';
import { WRITERS, type Writer } from './writers.js';

export interface History extends Repository {
  /** What a correct load of each source must hold. */
  readonly counts: Readonly<Record<string, Counts>>;
  /** The id that each agent gave its long session, which is its last. */
  readonly longest: Readonly<Record<string, string>>;
  /** Most frequent first. */
  readonly vocabulary: readonly string[];
}

const COMMITS = 100;

/** Each source's store is the folder of its name in `dir`. The usual size has the `scale` 1. */
export function makeHistory(dir: string, scale: number, seed: number): History {
  const { written, ...repository } = makeRepository(dir, Math.ceil(COMMITS * scale), seed + 1);
  const { vocabulary, sessions } = developer(seed, repository.repo);
  const counts: Record<string, Counts> = {};
  const longest: Record<string, string> = {};
  for (const [source, writer] of Object.entries(WRITERS)) {
    const all: Counts[] = source === 'junie' ? [written] : [];
    function* logged(): Iterable<Session> {
      let n = 0;
      for (const whole of sessions(scale)) {
        const session = asLogged(whole, writer, n++);
        all.push(countsOf(session, writer));
        longest[source] = session.id;
        yield session;
      }
    }
    writer.write(join(dir, source), logged());
    counts[source] = total(all);
  }
  return { ...repository, counts, longest, vocabulary };
}

export function total(some: readonly Counts[]): Counts {
  const sums: Record<string, number> = {};
  for (const [name, count] of some.flatMap(Object.entries)) sums[name] = (sums[name] ?? 0) + count;
  return sums;
}

function asLogged(session: Session, { logs = () => true }: Writer, n: number): Session {
  const turns = session.turns.map((turn) => ({ ...turn, steps: turn.steps.filter((step) => logs(step, n)) }));
  return { ...session, turns };
}

function countsOf({ turns }: Session, { lacksUsage }: Writer): Counts {
  const steps = turns.flatMap((turn) => turn.steps);
  const commands = steps.filter((step) => step.is === 'command');
  return {
    sessions: 1,
    prompts: turns.length,
    commands: commands.length,
    failed_commands: commands.filter(({ exitCode }) => exitCode !== 0).length,
    edits: steps.filter(({ is }) => is === 'edit').length,
    file_views: steps.filter(({ is }) => is === 'read').length,
    usage: lacksUsage ? 0 : steps.length + turns.length,
    output_chars: commands.reduce((sum, { output }) => sum + output.length, 0),
  };
}
