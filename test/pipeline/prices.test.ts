import { readFileSync } from 'node:fs';
import { calcPrice } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateCost, PRICES } from '../../pipeline/prices.js';

const TIME = Date.UTC(2026, 8, 1, 10);

function call(model, inputTokens = 10_000, outputTokens = 1000, cacheReadTokens = 100_000, cacheWriteTokens = 0) {
  return { model, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd: null };
}

test('the date of the prices is that of the one version that can be installed', () => {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(dependencies['@pydantic/genai-prices']).toBe(PRICES.version);
});

test.each([
  ['claude-sonnet-4-5-20250929', 0.075],
  ['claude-sonnet-4.5', 0.075],
  ['claude-sonnet-4-5@20250929', 0.075],
  ['claude-sonnet-4-5-20250929:1m', 0.075],
  ['claude-opus-4-6[1m]', 0.125],
  ['anthropic/claude-sonnet-4.5', 0.075],
  ['my-proxy/anthropic/claude-sonnet-4-5', 0.075],
  ['global.anthropic.claude-sonnet-4-5-20250929-v1:0', 0.075],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 0.0825],
  ['arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-sonnet-4-5-20250929-v1:0', 0.0825],
  ['gpt-5-codex', 0.035],
  ['GPT-5.1-Codex-Max', 0.035],
  ['qwen/qwen3-coder:free', 0],
  ['moonshotai/kimi-k2.5:free', 0],
  ['minimax-m2.1-free', 0],
  ['deepseek-r1:14b', 0],
  ['deepseek-r1:latest', 0],
  ['unsloth/Qwen3-Coder-30B-GGUF', 0],
  ['claude-opus-4.6-fast', 0.75],
])('%s is priced', (model, dollars) => {
  expect(estimateCost(call(model), TIME)).toBeCloseTo(dollars, 9);
});

test.each([null, '', 'a-private-model', 'claude-sonnet-4-9', 'gpt-oss:120b-cloud', 'auto'])(
  '%j has no price',
  (model) => {
    expect(estimateCost(call(model), TIME)).toBeNull();
  },
);

const MILLION_IN = { inputTokens: 1e6, outputTokens: 0, cacheReadTokens: 0, calls: 0 };
const WRITTEN = { ...MILLION_IN, inputTokens: 0, cacheWriteTokens: 1e6 };

test.each([
  ['a cache of five minutes', 'claude-opus-4-5', WRITTEN, 6.25],
  ['a cache of one hour, in part', 'claude-opus-4-5', { ...WRITTEN, cacheWrite1hTokens: 400_000 }, 7.75],
  ['fast mode', 'claude-opus-4-6', { ...MILLION_IN, speed: 'fast' }, 30],
  ['fast mode, with a cache of one hour', 'claude-opus-5', { ...WRITTEN, cacheWrite1hTokens: 1e6, speed: 'fast' }, 20],
  ['fast mode that has no listing', 'claude-haiku-4-5-20251001', { ...MILLION_IN, speed: 'fast' }, 1],
  ['the usual speed', 'claude-opus-4-6', { ...MILLION_IN, speed: 'standard' }, 5],
  ["one prompt above the model's usual limit", 'claude-sonnet-4-5', { ...MILLION_IN, calls: 1 }, 6],
  ['the sum of short calls', 'gpt-5.5', { ...MILLION_IN, calls: 40 }, 5],
  ['the sum of long calls', 'gpt-5.5', { ...MILLION_IN, calls: 2 }, 10],
  ['a sum of unknown count', 'gpt-5.5', MILLION_IN, 5],
  ['the seller', 'openai/gpt-oss-120b', { ...MILLION_IN, seller: 'groq' }, 0.15],
  ['another seller', 'gpt-oss-120b', { ...MILLION_IN, seller: 'Cerebras' }, 0.35],
  ['a seller that is not listed', 'claude-opus-4-5', { ...MILLION_IN, seller: 'my-proxy' }, 5],
  ["one's own machine", 'gpt-oss-120b', { ...MILLION_IN, seller: 'lmstudio' }, 0],
])('the price follows %s', (_, model, terms, dollars) => {
  expect(estimateCost({ ...call(model), ...terms }, TIME)).toBeCloseTo(dollars, 9);
});

test('a call that logged no tokens is not free', () => {
  expect(estimateCost(call('gpt-5', null, null, null, null), TIME)).toBeNull();
});

test('a call has the price of its own day', () => {
  const million = call('o3', 1e6, 0, 0);
  const days = [Date.UTC(2025, 4, 1), Date.UTC(2025, 6, 1), null];
  expect(days.map((time) => estimateCost(million, time))).toEqual([10, 2, 2]);
});

test('a long prompt costs more, its cached part included, and the sum of many calls does not', () => {
  const costs = [100_000, 300_000, 5_000_000].map((cached) =>
    estimateCost(call('gemini-2.5-pro', 0, 1e6, cached), TIME),
  );
  expect(costs).toEqual([10.0125, 15.075, 10.625]);
});

test("an estimate is the price list's own sum, whose input includes the cache", () => {
  const models = fc.constantFrom('claude-sonnet-4-5', 'gemini-2.5-pro', 'gpt-5.4', 'deepseek-chat', 'o3', 'gpt-4');
  const tokens = fc.nat(150_000);
  const times = fc.integer({ min: Date.UTC(2025, 0, 1), max: Date.UTC(2027, 0, 1) });
  const agrees = (model, input, output, read, write, time) => {
    const sent = input + read + write;
    const usage = { input_tokens: sent, output_tokens: output, cache_read_tokens: read, cache_write_tokens: write };
    const theirs = calcPrice(usage, model, { timestamp: new Date(time) });
    fc.pre(sent <= (theirs.model.context_window ?? sent));
    expect(estimateCost(call(model, input, output, read, write), time)).toBeCloseTo(theirs.total_price, 9);
  };
  fc.assert(fc.property(models, tokens, tokens, tokens, tokens, times, agrees), { seed: 1, numRuns: 200 });
});
