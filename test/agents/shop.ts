import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { failed, POOL_ERROR, passed } from '../support/recall-history.js';
import { newWorld } from '../support/world.js';
import type { Agent } from './programs.js';
import { drive, type Outcome, type Turn } from './rig.js';

const DAY = 86_400_000;

/** Stands for the person's approval, without which Codex runs no hook. */
const APPROVED = { codex: ['--dangerously-bypass-hook-trust'] };

/** A machine whose archive knows how Junie cured an error in the project `shop`, where `sh stress.sh` has it again. */
export class Shop {
  readonly world = newWorld();

  constructor(readonly agent: Agent) {
    const { world } = this;
    // A run that a hook starts has none of the world's variables, so Junie's logs must be in their usual place.
    mkdirSync(world.path('home/.junie'));
    symlinkSync(world.path('junie'), world.path('home/.junie/sessions'));
    delete world.env.DEJA_JUNIE_ROOT;
    delete world.env.DEJA_JETBRAINS_ROOT;
    world.write('shop/stress.sh', `echo '${POOL_ERROR}' >&2\nexit 1\n`);
    world.junie('pool', [
      s.prompt('p', 'checkout hangs under load'),
      failed('a', 'make loadtest', `starting\n${POOL_ERROR}`),
      s.live(s.changed('b', s.change('db/Pool.kt', 'size = 2\n', 'size = 20\n'))),
      passed('c', 'make loadtest'),
      s.live(s.result('r', 'Raised the limit, so hikari no longer starves.')),
    ]);
    // These fill the digest, so that `pool` is told only where it is relevant.
    const later = ['logo', 'footer', 'sitemap', 'favicon', 'banner'];
    for (const [n, id] of later.entries()) {
      world.junie(id, [s.prompt('p', `redraw the ${id}`), s.live(s.result('r', 'Redrawn.'))], s.T0 + (n + 1) * DAY);
    }
    const titles = [['pool', 'Pool exhaustion'], ...later.map((id) => [id, `New ${id}`])];
    world.write('junie/index.jsonl', s.jsonl(titles.map(([id, title]) => s.indexRow(id, world.path('shop'), title))));
    // A run that a hook started must end before its folder is removed.
    const isIdle = () => spawnSync('pgrep', ['-f', world.dir]).status !== 0;
    onTestFinished(async () => void (await vi.waitUntil(isIdle, { timeout: 120_000, interval: 200 })));
  }

  /** Runs the built command, which must succeed. */
  deja(...args: string[]): string {
    const { status, stdout, stderr } = this.world.cli(args);
    expect(status, stderr).toBe(0);
    return stdout;
  }

  turn(turn: Turn): Promise<Outcome> {
    const { agent, world } = this;
    return drive(agent, world.path('home'), world.path('shop'), { flags: APPROVED[agent], ...turn });
  }

  /** Waits until a run that nobody asked for has archived this answer, and gives its session. */
  async archived(answer: string): Promise<string> {
    const sql = `SELECT session_id FROM messages WHERE source = '${this.agent}' AND text = '${answer}'`;
    const session = async () => (await this.world.rows(sql))[0]?.[0];
    return String(await vi.waitUntil(session, { timeout: 120_000, interval: 300 }));
  }
}

export function shopWith(agent: Agent, target = `${agent}-auto`): Shop {
  const shop = new Shop(agent);
  shop.deja('run');
  shop.deja('install', target);
  return shop;
}
