import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ListOptions, ShowOptions, StatsOptions } from '../../library/archive/options.js';
import { UserError } from '../../pipeline/errors.js';

const MOST_RESULTS = 10_000;

/** The parameters that have the names of the commands' flags. `Archive` checks their values. */
export function optionsOf({ req }: Context): ShowOptions & ListOptions & StatsOptions {
  const { since, until, from, limit, sort, by, zone } = req.query();
  if (Number(limit) > MOST_RESULTS) throw new UserError(`The limit must be at most ${MOST_RESULTS}.`);
  return {
    project: req.queries('project'),
    source: req.queries('source'),
    branch: req.queries('branch'),
    kind: req.queries('kind'),
    since,
    until,
    zone,
    from,
    sort: sort as ListOptions['sort'],
    by: by?.split(',') as StatsOptions['by'],
    limit: limit === undefined ? undefined : Number(limit),
  };
}

export function requiredParameter({ req }: Context, name: string): string {
  const value = req.query(name);
  if (!value?.trim()) throw new UserError(`The parameter "${name}" is missing or empty.`);
  return value;
}

/** A text in the request's JSON body. */
export async function requiredField({ req }: Context, name: string): Promise<string> {
  const body = await req.json<Record<string, unknown> | null>().catch(() => null);
  const value = body?.[name];
  if (typeof value !== 'string') throw new HTTPException(400, { message: `The body must be JSON: {"${name}": "…"}.` });
  return value;
}
