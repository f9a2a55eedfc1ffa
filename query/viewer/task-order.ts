// Sub-agents that run at once write their steps in turns. A reader wants each one's work in one piece, under its task.

export interface Work {
  readonly entry_id: string;
  readonly turn: number;
  readonly kind: string;
  readonly subagent: string | null;
}

/** A call that sets a sub-agent to work. `text` has a line for each argument, and then the start of the answer. */
export interface TaskCall {
  readonly entry_id: string;
  readonly text: string;
}

/** Selects the `TaskCall`s from the steps. */
export const TASK_CALL = {
  columns: 'entry_id, concat_ws(chr(10), text, left(output, 200)) AS text',
  condition: `kind = 'tool' AND lower(tool) IN ('task', 'agent', 'subagent', 'spawn_agent')
    AND coalesce(status, '') <> 'refused'`,
};

interface OpenTask {
  readonly head: Work;
  readonly text: string;
  readonly description: string | undefined;
}

/**
 * The entries, with each sub-agent's after the call that started or resumed it. Where no call is known to be its own,
 * its work of one turn follows its first entry.
 */
export function inTaskOrder<Entry extends Work>(entries: readonly Entry[], calls: readonly TaskCall[]): Entry[] {
  const texts = new Map(calls.map(({ entry_id, text }) => [entry_id, text]));
  const followers = new Map<Work | null, Entry[]>();
  const heads = new Map<string, { head: Work; isTask: boolean }>();
  const open: OpenTask[] = [];

  const headOf = (entry: Entry, name: string): Work | null => {
    const known = heads.get(name);
    if (known && (known.isTask || known.head.turn === entry.turn)) return known.head;
    const task = taskOf(name, entry.turn, open);
    if (task) open.splice(open.indexOf(task), 1);
    heads.set(name, { head: task?.head ?? entry, isTask: task !== undefined });
    return task?.head ?? null;
  };
  let latest: string | null = null;
  for (const entry of entries) {
    // What the person replies to a sub-agent's step is no step of the sub-agent's, but belongs beside that one.
    if (entry.kind !== 'reply' || entry.subagent !== null) latest = entry.subagent;
    const head = latest === null ? null : headOf(entry, latest);
    const list = followers.get(head) ?? [];
    followers.set(head, list);
    list.push(entry);

    const text = texts.get(entry.entry_id);
    if (text === undefined) continue;
    const id = argument(text, 'resume')?.slice(0, 8);
    const resumed = id && [...heads.keys()].find((name) => name.includes(`agent-${id}`));
    if (resumed) heads.set(resumed, { head: entry, isTask: true });
    else open.push({ head: entry, text, description: argument(text, 'description') });
  }
  const under = (head: Work | null): Entry[] =>
    (followers.get(head) ?? []).flatMap((entry) => [entry, ...under(entry)]);
  return under(null);
}

/** No log ties the two in a way that is stored, but a sub-agent is named after its job or its type. */
function taskOf(name: string, turn: number, open: readonly OpenTask[]): OpenTask | undefined {
  const job = open.findLast(({ description }) => description && name.endsWith(`: ${description}`));
  if (job || name.includes(': ')) return job;
  const recent = open.filter(({ head }) => head.turn === turn);
  const type = name.replace(/ \d+$/, '');
  return recent.find(({ text }) => text.includes(type)) ?? (recent.length === 1 ? recent[0] : undefined);
}

function argument(text: string, name: string): string | undefined {
  return new RegExp(`^${name}: (.+)`, 'm').exec(text)?.[1]?.replace(/\s+/g, ' ').trim();
}
