// The rig starts this inside the network namespace. It takes a `Job` on stdin, and prints an `Outcome`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { startModel } from './model.js';
import { PROGRAMS, SUMMARY } from './programs.js';
import type { Job, Outcome } from './rig.js';

const { agent, bin, cwd, prompt, steps = [], subAgent, resume, flags = [] } = (await json(process.stdin)) as Job;
const program = PROGRAMS[agent];
const main = { left: [...steps], requests: [] as string[] };
const sub = { left: [...(subAgent?.steps ?? [])], requests: [] as string[] };

const url = await startModel((body) => {
  const { left, requests } = subAgent && body.includes(subAgent.task) && !body.includes(prompt) ? sub : main;
  requests.push(body);
  if (program.asksForSummary.test(body)) return { say: SUMMARY };
  return (program.offersTools.test(body) && left.shift()) || { say: 'Done.' };
});
const child = spawn(bin, [...program.args(prompt, url, resume), ...flags], {
  cwd,
  env: { ...process.env, PWD: cwd, ...program.variables(url) },
  stdio: ['ignore', 'pipe', 'pipe'],
  timeout: 120_000,
});
let output = '';
for (const stream of [child.stdout, child.stderr]) {
  stream.on('data', (chunk) => {
    output += chunk;
  });
}
// What a hook started may hold the pipes open, so `close` could come much later.
const [code, signal] = await once(child, 'exit');
const outcome: Outcome = {
  status: signal ?? code,
  output,
  requests: main.requests,
  subAgentRequests: sub.requests,
  stepsLeft: main.left.length + sub.left.length,
};
process.stdout.write(JSON.stringify(outcome), () => process.exit());
