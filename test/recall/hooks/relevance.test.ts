import { expect, onTestFinished, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { Archive } from '../../../library/archive/archive.js';
import { recallFor } from '../../../recall/hooks/prompt-recall.js';
import { topicOf } from '../../../recall/hooks/topic.js';
import { demoArchive } from '../../support/shared-archive.js';
import { newWorld } from '../../support/world.js';

const RELATED: readonly (readonly [project: string, prompt: string, title: string])[] = [
  ['shop', "we're out of DB connections again during checkout", 'Connection pool'],
  ['shop', 'what did we do about hikari?', 'Hikari timeouts'],
  ['shop', 'Upgrade Flyway to 12', 'Flyway'],
  ['shop', 'flyway says Unsupported Database: PostgreSQL 18', 'Flyway'],
  ['shop', 'the order history page is slow', 'history is slow'],
  ['shop', 'customers got charged twice for one payment', 'Idempotency'],
  ['shop', 'should I raise maximumPoolSize?', 'Connection pool'],
  ['shop', 'tests fail with Could not find a valid Docker environment', 'paged order'],
  ['shop', 'add paging to the order list', 'paged order'],
  ['shop', 'why is connectionTimeout 3 seconds?', 'Hikari timeouts'],
  [
    'shop',
    'Payments get retried by the mobile client and we see duplicates. I need to understand whether the idempotency key is stored before or after the charge, and what happens on a timeout.',
    'Idempotency',
  ],
  ['shop', "There's an N+1 query somewhere in the wholesale account page", 'history is slow'],
  ['shop', 'SQLTransientConnectionException: HikariPool-1 - Connection is not available', 'Connection pool'],
  ['shop', 'run the load test with 100 concurrent users', 'Connection pool'],
  ['shop', 'write a migration that adds an index on orders', 'paged order'],
  ['shop', 'flyway', 'Flyway'],
  ['storefront', 'the cart total is wrong by a cent', 'Cart total'],
  ['storefront', 'rounding bug in the invoice total', 'Cart total'],
  ['storefront', 'users double click the pay button', 'Double click'],
  ['storefront', 'how do I configure jsdom?', 'Jest to Vitest'],
  ['storefront', 'TS2345 readonly Line[] is not assignable', 'type errors'],
  ['storefront', 'two orders get placed when I click Pay', 'Double click'],
  ['forecast', 'the backtest shows inf', 'infinite error'],
  ['forecast', "ModuleNotFoundError: No module named 'forecast'", 'Rolling backtest'],
  ['forecast', 'import crashed on the DST change', 'Nightly import'],
  ['forecast', 'should seasonality be multiplicative?', 'seasonality'],
  ['forecast', 'switch from WAPE to MAPE', 'infinite error'],
  ['forecast', 'how do we treat days when a product is out of stock?', 'Days without sales'],
  ['forecast', 'AmbiguousTimeError again', 'Nightly import'],
  ['forecast', 'is the evaluation leaking future data into training?', 'Rolling backtest'],
];

const UNRELATED: readonly string[] = [
  'hi',
  'thanks!',
  'ok go ahead',
  'yes please',
  'good morning, how are you today?',
  'that looks great, thank you very much',
  'write a haiku about the autumn',
  "what's the weather like in Paris",
  'run the tests',
  'fix the failing test',
  'commit and push',
  'please continue',
  'try again',
  'undo that last change',
  'add a comment to this function',
  'make it faster',
  'why did that fail?',
  'tell me a joke',
  'what time is it',
  'can you explain this code?',
  'add a dark mode toggle to the settings page',
  'set up a GitHub Actions workflow that publishes a Docker image',
  'write a README for new contributors',
  'translate the error messages into German',
  'add rate limiting to the login endpoint',
  'order me a pizza',
  "I'm going to the pool after work",
  'who won the history prize last year?',
  'load the config from environment variables',
  'rename the package and update the imports',
  'Implement OAuth login with Google. Users should be redirected back to the page they came from, sessions should expire after 30 minutes, and we need a test for each case.',
  'Add an admin page that lists products with their stock and price, sortable by each column, and export it as CSV',
  'send an email to customers when their parcel ships',
  'how many seconds are in a day',
  'upgrade Kotlin to 2.3',
  'is the database backed up?',
  'what does this regex do',
  'make the button blue',
  'make sure that everything still works',
  'the logo is off by a few pixels',
  'Hallo, wie geht es dir?',
  'спасибо, продолжай',
  "no, that's not what I asked for. Do it the other way",
  'are you sure?',
  'summarize what you did',
  'check the logs for errors',
  'find out why it crashes',
  'I need to keep the behaviour the same',
  'plot sales by region as a bar chart',
  'add a weekly newsletter signup form',
  'use tabs instead of spaces',
  'what is the difference between val and var?',
  'show me the total number of lines in this repo',
  "it's too slow",
  'install the dependencies',
  'we are off for the weekend, see you Sunday',
  'add type hints',
  'log each request with its response time',
];

/** Opens an archive for the rest of the test, and gives what a prompt recalls from it. */
async function recallerOf(db: string) {
  const archive = await Archive.open({ db });
  onTestFinished(() => archive.close());
  return async (prompt: string, project?: string): Promise<string> => {
    const topic = topicOf(prompt);
    return topic ? (await recallFor(archive.restrictedTo({ project }), topic, { has: () => false })).text : '';
  };
}

test('a related prompt recalls its session', async () => {
  const recalled = await recallerOf(await demoArchive());
  for (const [project, prompt, title] of RELATED) {
    expect.soft(await recalled(prompt, project), prompt).toMatch(new RegExp(`^- \\S+ "[^"]*${title}`, 'm'));
  }
});

test('small talk and unrelated work recall nothing, from any project', async () => {
  const recalled = await recallerOf(await demoArchive());
  for (const prompt of UNRELATED) expect.soft(await recalled(prompt), prompt).toBe('');
});

test('in an archive of one session, where every word is rare, words must still meet in one turn', async () => {
  const world = newWorld();
  world.junie('only', [
    s.prompt('a', 'thanks, please run the tests again'),
    s.prompt('b', 'the avatar upload times out'),
    s.live(s.result('r', 'The proxy buffered it. 修复了缓存问题')),
    s.prompt('c', 'now sort the invoices by country'),
  ]);
  await world.run();
  const recalled = await recallerOf(world.db);
  for (const prompt of [
    'thanks, please run the tests again',
    'an avatar for each country',
    '/deja avatar upload',
    '谢谢，继续',
  ]) {
    expect.soft(await recalled(prompt), prompt).toBe('');
  }
  for (const prompt of ['uploading avatars is broken', '缓存问题', `avatar upload ${'x'.repeat(1e6)}`]) {
    expect.soft(await recalled(prompt), prompt.slice(0, 30)).toContain('The proxy buffered it');
  }
});

test('words that are scattered over an answer, or two that meet in passing, recall nothing', async () => {
  const remarks = [
    ' One column is too wide.',
    ' The export is fine.',
    ' I skipped the CSV.',
    ' Invoices list their country.',
  ];
  const world = newWorld();
  world.junie('only', [
    s.prompt('a', 'review the release notes'),
    s.live(s.result('r', remarks.join(' All else here reads well.'.repeat(20)))),
  ]);
  await world.run();
  const recalled = await recallerOf(world.db);
  expect(await recalled('export each column as csv')).toBe('');
  expect(await recalled('sort invoices by country')).toBe('');
  expect(await recalled('did we list invoices by country before?')).toContain('release notes');
});
