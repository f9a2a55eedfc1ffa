// Cost that habits caused. It reads only the public views, so it fits a folder of exports too.
import { groupBy } from '../../pipeline/lists.js';
import { ratesOf } from '../../pipeline/prices.js';
import type { Waste, WasteCause, WastefulSession } from './results.js';
import type { Scope } from './stats-scope.js';

const SHORT_CONTEXT_TOKENS = 100_000;
const MOST_SESSIONS = 5;

const ADVICE: Readonly<Record<WasteCause, string>> = {
  pause: 'Before a break, compact a long session, or start a new one when you are back.',
  'long-context': 'Start a new session for each task, and leave wide searches and long logs to a sub-agent.',
};

/** A prompt is `read` from the cache, then `written` to it, and ends with the `plain` tokens. */
interface Call extends Pick<WastefulSession, 'session_id' | 'title' | 'project'> {
  readonly model: string | null;
  readonly time: number | null;
  readonly cost: number | null;
  readonly read: number;
  readonly written: number;
  readonly plain: number;
  readonly output: number;
  /** The part of `written` that went to a one-hour cache. */
  readonly for_an_hour: number;
  /** The first part of `written`, which a cache had held until it expired. */
  readonly rewritten: number;
}

// Each agent has a cache for each model. The call before counts even if the filter leaves it out, and a cache lives
// as long as the call that last wrote to it asked for. What follows a compaction is new, and not written again.
const COSTLY_CALLS = `,
  calls AS (
    SELECT session_id, title, project, subagent, called_model AS model, occurred_at, summed_calls, selected,
      estimated_cost_usd AS cost, greatest(cache_read_tokens, 0) AS read, greatest(cache_write_tokens, 0) AS written,
      greatest(input_tokens, 0) AS plain, greatest(output_tokens, 0) AS output,
      least(written, greatest(cache_write_1h_tokens, 0)) AS for_an_hour,
      CASE WHEN written > 0 THEN if(for_an_hour * 2 > written, 60, 5) END AS minutes
    FROM all_facts WHERE kind = 'usage'
  ),
  followed AS (
    SELECT *, lag(occurred_at) OVER cache AS used_at, lag(read + written) OVER cache AS held,
      coalesce(lag(minutes IGNORE NULLS) OVER cache, minutes) AS lifetime
    FROM calls WHERE read + written + plain > 0
    WINDOW cache AS (PARTITION BY session_id, subagent, model ORDER BY occurred_at, read + written)
  ),
  judged AS (
    SELECT *, CASE WHEN epoch(occurred_at) - epoch(used_at) > lifetime * 60 AND NOT EXISTS (
        FROM entries e WHERE e.kind = 'compaction' AND e.session_id = followed.session_id
          AND e.subagent IS NOT DISTINCT FROM followed.subagent AND e.occurred_at BETWEEN used_at AND followed.occurred_at
      ) THEN least(written, greatest(held - read, 0)) ELSE 0 END AS rewritten
    FROM followed WHERE selected AND summed_calls = 1
  )
  SELECT session_id, title, project, model, epoch_ms(occurred_at) AS time, cost, read, written, plain, output,
    for_an_hour, rewritten
  FROM judged WHERE rewritten > 0 OR read + written + plain > ${SHORT_CONTEXT_TOKENS} ORDER BY occurred_at, session_id`;

/** What one call lost to one cause. */
interface Loss {
  readonly call: Call;
  readonly tokens: number;
  readonly dollars: number | null;
}

/** Every cause, the dearest first. `totalCost` is that of all the calls in the scope. */
export async function readWaste(scope: Scope, totalCost: number | null): Promise<Waste[]> {
  const losses = (await scope.rows<Call>(COSTLY_CALLS)).map(lossesOf);
  return (Object.keys(ADVICE) as WasteCause[])
    .map((cause): Waste => {
      const own = losses.map((loss) => loss[cause]).filter(({ tokens }) => tokens > 0);
      const sum = sumOf(own);
      const cost = sum.estimated_cost_usd;
      return {
        cause,
        ...sum,
        share: totalCost && cost !== null ? rounded(cost / totalCost) : null,
        unpriced_calls: own.filter(({ dollars }) => dollars === null).length,
        advice: ADVICE[cause],
        sessions: dearestSessions(own),
      };
    })
    .sort(dearestFirst);
}

/** The calls that are logged only as part of a total, which tells neither their sizes nor their times. */
export async function unjudgedCalls(scope: Scope): Promise<number> {
  const [row] = await scope.rows<{ calls: number }>(
    `SELECT coalesce(sum(greatest(summed_calls, 1)), 0) AS calls
     FROM facts WHERE kind = 'usage' AND summed_calls IS DISTINCT FROM 1`,
  );
  return row?.calls ?? 0;
}

function lossesOf(call: Call): Record<WasteCause, Loss> {
  const { read, written, plain, rewritten } = call;
  // A shorter context would lack the old tokens, and pay for the new ones all the same. So the excess is taken from
  // the oldest, of which the rewritten ones belong to the pause.
  const excess = Math.max(0, read + written + plain - SHORT_CONTEXT_TOKENS - rewritten);
  const excessRead = Math.min(excess, read);
  const excessWritten = Math.min(excess - excessRead, written - rewritten);
  const excessPlain = excess - excessRead - excessWritten;
  const price = pricesOf(call);
  return {
    pause: { call, tokens: rewritten, dollars: price && rewritten * Math.max(0, price.written - price.read) },
    'long-context': {
      call,
      tokens: excess,
      dollars: price && excessRead * price.read + excessWritten * price.written + excessPlain * price.plain,
    },
  };
}

/**
 * Dollars for a token. List prices only divide what the call cost, so that a logged cost, fast mode and another
 * seller's prices carry over, though the public views name neither speed nor seller.
 */
function pricesOf(call: Call): Record<'read' | 'written' | 'plain', number> | null {
  const { model, time, cost, read, written, plain, output, for_an_hour } = call;
  if (cost === 0) return { read: 0, written: 0, plain: 0 };
  const rates = ratesOf({ model, seller: null, speed: null, calls: 1 }, read + written + plain, time);
  if (cost === null || rates === null) return null;
  const writing = (written - for_an_hour) * rates.cacheWrite + for_an_hour * rates.cacheWrite1h;
  const listed = read * rates.cacheRead + writing + plain * rates.input + output * rates.output;
  if (listed === 0) return null;
  const scale = cost / listed;
  return { read: rates.cacheRead * scale, written: written && (writing / written) * scale, plain: rates.input * scale };
}

type Sum = Pick<Waste, 'calls' | 'tokens' | 'estimated_cost_usd'>;

function sumOf(losses: readonly Loss[]): Sum {
  const isUnknown = losses.length > 0 && losses.every(({ dollars }) => dollars === null);
  return {
    calls: losses.length,
    tokens: losses.reduce((sum, { tokens }) => sum + tokens, 0),
    estimated_cost_usd: isUnknown ? null : rounded(losses.reduce((sum, { dollars }) => sum + (dollars ?? 0), 0)),
  };
}

function dearestSessions(losses: readonly Loss[]): WastefulSession[] {
  return [...groupBy(losses, ({ call }) => call.session_id)]
    .map(([session_id, own]) => {
      const { title, project } = own[0].call;
      return { session_id, title, project, ...sumOf(own) };
    })
    .sort(dearestFirst)
    .slice(0, MOST_SESSIONS);
}

function dearestFirst(a: Sum, b: Sum): number {
  return (b.estimated_cost_usd ?? 0) - (a.estimated_cost_usd ?? 0) || b.tokens - a.tokens;
}

function rounded(amount: number): number {
  return Number(amount.toFixed(6));
}
