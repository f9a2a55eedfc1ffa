// A seeded, synthetic history with the mix of a real one: status noise, environment dumps, growing terminal snapshots,
// replays and upgrade copies. All of it draws on one random sequence, so reordering any two draws changes the store
// and makes earlier measurements incomparable.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type SeededRandom, seededRandom } from '../fixtures/seeded-random.js';
import * as s from '../fixtures/stores.js';
import { type StepCounts, type SyntheticSteps, syntheticSteps } from './make-store-steps.js';
import { type SyntheticText, syntheticText, times } from './make-store-text.js';

export interface StoreOptions {
  /** Junie sessions, 500 by default. About half as many chats come with them. */
  readonly sessions?: number;
  readonly seed?: number;
  /** Adds one session whose log has at least this many MiB. */
  readonly bigLogMb?: number;
}

interface Counts extends StepCounts {
  sessions: number;
  prompts: number;
  usage: number;
  bytes: number;
}

/** What a correct load of the store must hold. */
export interface Truth extends Readonly<Counts> {
  /** Searches for rare, middling and common words. */
  readonly queries: readonly [rare: string, middling: string, common: string];
  /** Searches that share no word, so that no answer can be remembered. */
  readonly newQueries: readonly string[];
}

interface Store extends SeededRandom, SyntheticText, SyntheticSteps {
  readonly counts: Counts;
  readonly environment: s.LogEvent;
  readonly projectOf: (n: number) => string;
  readonly write: (path: string, text: string, writer?: (path: string, text: string) => void) => void;
}

const YEAR_DAYS = 365;
const OLD_IDE = 'jetbrains/IntelliJIdea2026.1';
const NEW_IDE = 'jetbrains/IntelliJIdea2026.2';

/** Writes the history to `dir/junie` and `dir/jetbrains`, and what it holds to `dir/truth.json`. */
export function makeStore(dir: string, { sessions = 500, seed = 1, bigLogMb = 0 }: StoreOptions = {}): Truth {
  const store = emptyStore(dir, seed);
  writeJunie(store, sessions);
  writeJetbrains(store, Math.ceil(sessions / 20));
  if (bigLogMb > 0) writeBigLog(store, bigLogMb * 2 ** 20);

  const ranked = (...ranks: number[]) => ranks.map((rank) => store.vocabulary[rank]).join(' ');
  const truth: Truth = {
    ...store.counts,
    queries: [ranked(9000), ranked(300, 700), ranked(0, 1, 2)],
    newQueries: times(15, (n) => ranked(150 + 30 * n, 800 + 40 * n)),
  };
  writeFileSync(join(dir, 'truth.json'), JSON.stringify(truth, null, 2));
  return truth;
}

function emptyStore(dir: string, seed: number): Store {
  const counts = {
    sessions: 0,
    prompts: 0,
    commands: 0,
    failed_commands: 0,
    edits: 0,
    file_views: 0,
    usage: 0,
    output_chars: 0,
    bytes: 0,
  };
  const random = seededRandom(seed);
  const text = syntheticText(random);
  const env = times(60, () => ({
    key: text.word().toUpperCase(),
    value: Buffer.from(random.hex(130)).toString('base64'),
  }));
  const projects = times(20, (n) => `/home/dev/src/${text.word()}-${n}`);
  return {
    ...random,
    ...text,
    ...syntheticSteps(random, text, counts),
    counts,
    environment: s.live({ kind: 'EnvironmentVariablesUpdatedEvent', env }),
    projectOf: (n) => projects[n % projects.length] ?? '',
    write(path, content, writer = writeFileSync) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writer(join(dir, path), content);
      counts.bytes += Buffer.byteLength(content);
    },
  };
}

/** Spreads `count` starts evenly over a year. */
export const startOf = (n: number, count: number) => s.T0 - Math.floor((1 - n / count) * YEAR_DAYS * 86_400_000);

function writeJunie(store: Store, sessions: number): void {
  const rows = times(sessions, (n) => {
    store.counts.sessions++;
    const events = times(store.between(1, 3), () => junieTask(store)).flat();
    store.write(`junie/session-${n}/events.jsonl`, s.junieLog(events, startOf(n, sessions)));
    return s.indexRow(`session-${n}`, store.projectOf(n), store.prose(5));
  });
  store.write('junie/index.jsonl', s.jsonl(rows));
}

function junieTask({ counts, environment, next, between, skewed, uuid, prose, anyStep }: Store): s.LogEvent[] {
  counts.prompts++;
  const steps = [...times(skewed(3, 40), anyStep), [s.result(uuid(), prose(skewed(30, 300)))]];
  const events = [s.prompt(uuid(), prose(skewed(5, 150))), { kind: 'TaskStartedEvent', taskId: uuid() }];
  for (const updates of steps) {
    counts.usage++;
    events.push(...times(8, () => s.live({ kind: 'AgentCurrentStatusUpdatedEvent', status: 'Sending LLM request' })));
    if (next() < 0.5) events.push(environment);
    events.push(s.live(s.usage('model-a', 0.002, between(500, 9000), between(5, 900))));
    events.push(...updates.map((block) => s.live(block)));
  }
  const replays = steps.flatMap((updates) => updates.slice(-1)).map(s.replay);
  return [...events, { kind: 'TaskState', state: 'COMPLETED' }, ...replays];
}

function writeJetbrains(store: Store, workspaces: number): void {
  const withoutChats = s.workspace([], s.projectView('/x').repeat(100));
  const pathsById: Record<string, string> = {};
  for (let n = 0; n < workspaces; n++) {
    const start = startOf(n, workspaces);
    const older = times(8, () => plainChat(store, start));
    const newer = times(2, () => agentChat(store, start));
    store.counts.sessions += older.length + newer.length;
    store.write(`${OLD_IDE}/workspace/w${n}.xml`, s.workspace(older));
    store.write(`${NEW_IDE}/workspace/w${n}.xml`, s.workspace([...older, ...newer]));
    for (const k of [0, 1, 2]) store.write(`${NEW_IDE}/workspace/idle${n}-${k}.xml`, withoutChats);
    pathsById[`w${n}`] = store.projectOf(n);
  }
  store.write(`${NEW_IDE}/options/recentProjects.xml`, s.recentProjects(pathsById));
}

function plainChat({ counts, next, skewed, uuid, prose, filePath, codeLine }: Store, start: number): string {
  const turns = times(skewed(1, 12), () => {
    counts.prompts++;
    const attachments =
      next() < 0.5 ? [{ name: filePath(), text: times(skewed(10, 200), codeLine).join('\n') }] : undefined;
    const answer = `${prose(skewed(30, 300))}\n${times(skewed(1, 60), codeLine).join('\n')}`;
    return s.asked(uuid(), prose(skewed(5, 100)), { attachments }) + s.answered(uuid(), answer);
  });
  return s.chat(uuid(), turns, { title: prose(4), start });
}

function agentChat({ counts, skewed, uuid, prose, anyStep, write }: Store, start: number): string {
  counts.prompts++;
  const [uid, text, answerId] = [uuid(), prose(20), uuid()];
  const steps = [...times(skewed(3, 30), anyStep), times(40, () => s.chunk(answerId, `${prose(4)} `))];
  const blocks = steps.flatMap((updates, n) => updates.map((block) => s.taskBlock(n + 2, block)));
  write(`${NEW_IDE}/aia-task-history/${uid}.events`, s.taskLog([s.taskPrompt(1, text), ...blocks]));
  return s.chat(uid, [s.asked(uuid(), text), s.answered(uuid(), '')], {
    title: prose(4),
    model: 'agent_acp.example',
    start,
  });
}

/** One huge session of long builds, each snapshot repeating the output so far. */
function writeBigLog({ counts, prose, commandStep, write }: Store, bytes: number): void {
  const [path, end] = ['junie/session-big/events.jsonl', counts.bytes + bytes];
  counts.sessions++;
  counts.prompts++;
  write(path, s.junieLog([s.prompt('big', prose(20))]));
  for (let start = s.T0; counts.bytes < end; start += 100_000) {
    const events = commandStep(2000, 32).map((block) => s.live(block));
    write(path, s.junieLog(events, start), appendFileSync);
  }
}
