import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { dirname } from 'node:path';
import { create } from 'tar';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadSettings } from '../../../library/settings/settings.js';
import { installModel } from '../../../recall/install/meaning/apply.js';
import { PINS, type Pins } from '../../../recall/install/meaning/pins.js';
import { planModel } from '../../../recall/install/meaning/plan.js';
import { EDITION, modelState } from '../../../search/meaning/model-state.js';
import { newWorld } from '../../support/world.js';

const PLATFORM = `${process.platform}/${process.arch}`;
const OWN = 'models/deja-etl-meaning';
const CONTENTS = {
  'tokenizer.json': JSON.stringify({ model: { unk_token: '[UNK]', vocab: { '[UNK]': 0, cat: 1 } } }),
  'onnx/model_quantized.onnx': 'some weights',
};
const RUNTIME = `exports.InferenceSession = {
  async create(path, options) {
    if (process.env.ORT_DISABLE_TELEMETRY !== '1') throw new Error('it would report home');
    if (process.env.OLD_SYSTEM) throw new Error('GLIBC_2.28 not found');
    require('node:fs').copyFileSync(path, options.optimizedModelFilePath);
  },
};`;

const hash = (algorithm: string, data: string | Buffer) => createHash(algorithm).update(data);

async function listening(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A hub and a registry on loopback, with a tiny model and runtime, and the pins that fit them. npm is the real one. */
async function mirror() {
  const world = newWorld();
  const name = 'onnxruntime-node';
  const script = `node -e "fs.writeFileSync(process.env.SCRIPT_MARK, '')"`;
  const manifest = { name, version: '1.0.0', main: 'dist/index.js', scripts: { postinstall: script, prepack: script } };
  const packed = {
    'package.json': JSON.stringify(manifest),
    'dist/index.js': RUNTIME,
    'script/install.js': '',
    [`bin/napi-v6/${PLATFORM}/binding.node`]: 'ours',
    'bin/napi-v6/plan9/x64/binding.node': "another platform's",
  };
  for (const [path, text] of Object.entries(packed)) world.write(`package/${path}`, text);
  create({ sync: true, gzip: true, cwd: world.dir, file: world.path('runtime.tgz') }, ['package']);
  const tarball = readFileSync(world.path('runtime.tgz'));
  const sha512 = hash('sha512', tarball).digest('base64');
  const pins: Pins = {
    ...PINS,
    platforms: [PLATFORM],
    files: PINS.files.map((pin) => ({
      ...pin,
      bytes: CONTENTS[pin.path].length,
      sha256: hash('sha256', CONTENTS[pin.path]).digest('hex'),
    })),
    packages: [{ ...PINS.packages[0], version: '1.0.0', bytes: tarball.length, sha512 }],
  };

  const asked: string[] = [];
  const routes: Record<string, (response: ServerResponse) => unknown> = {
    '/runtime.tgz': (response) => response.end(tarball),
    [`/${name}`]: (response) => {
      const dist = { tarball: `${address}/runtime.tgz`, integrity: `sha512-${sha512}` };
      response.end(JSON.stringify({ name, versions: { '1.0.0': { ...manifest, dist } } }));
    },
  };
  for (const [path, text] of Object.entries(CONTENTS)) {
    const moved = `/${path.replace(/.*\./, '')}`;
    routes[`/${PINS.repository}/resolve/${PINS.commit}/${path}`] = (response) =>
      response.writeHead(302, { location: moved }).end();
    routes[moved] = (response) => response.end(text);
  }
  const address = await listening(
    createServer(({ url }, response) => {
      asked.push(url);
      return routes[url] ? routes[url](response) : response.writeHead(404).end('{}');
    }),
  );
  const variables = {
    HF_ENDPOINT: `${address}/`,
    SCRIPT_MARK: world.path('script-ran'),
    npm_config_registry: address,
    npm_config_cache: world.path('npm'),
    npm_config_fetch_retries: '0',
  };
  Object.assign(world.env, variables, { DEJA_ETL_MODELS: world.path('models') });
  for (const [key, value] of Object.entries(variables)) vi.stubEnv(key, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const stop = new AbortController();
  const plan = (given?: string) => planModel(world.path('models'), given && world.path(given), pins);
  const install = async (given?: string) => installModel(plan(given), stop.signal);
  const state = () => modelState(world.path('models'), { verify: true }).state;
  return { world, address, pins, asked, routes, stop, plan, install, state };
}

type Mirror = Awaited<ReturnType<typeof mirror>>;

test('the edition names what is pinned', () => {
  expect(EDITION).toContain(PINS.commit.slice(0, 8));
  expect(EDITION).toContain(`onnxruntime-${PINS.packages[0].version} `);
});

test("it keeps this platform's files, runs no script, and fetches again only what is damaged", async () => {
  const { world, asked, plan, install, state } = await mirror();
  await install();
  expect(state()).toBe('on');
  expect(readdirSync(world.path('models'))).toEqual(['deja-etl-meaning']);
  const runtime = `${OWN}/node_modules/onnxruntime-node`;
  expect(readdirSync(world.path(runtime))).toEqual(['bin', 'dist', 'package.json']);
  expect(readdirSync(world.path(`${runtime}/bin/napi-v6`))).toEqual([process.platform]);
  expect(existsSync(world.path('script-ran'))).toBe(false);

  asked.length = 0;
  expect(plan()).toMatchObject({ action: 'none', modelBytes: 0, runtimeBytes: 0 });
  await install();
  expect(asked).toEqual([]);

  world.write(`${OWN}/model.onnx`, 'same length!');
  expect([modelState(world.path('models')).state, state()]).toEqual(['on', 'damaged']);
  await install();
  expect([state(), asked]).toEqual(['on', [expect.stringMatching(/quantized\.onnx$/), '/onnx']]);

  world.remove(`${runtime}/dist`);
  expect(plan()).toMatchObject({ action: 'update', modelBytes: 0 });
  await install();
  expect(state()).toBe('on');

  for (const list of ['{', 'null', JSON.stringify({ edition: EDITION, files: [] }), '{"edition": "older"}']) {
    world.write(`${OWN}/installed.json`, list);
    expect(modelState(world.path('models'))).toMatchObject({ advice: expect.stringContaining('install meaning') });
    expect(plan().action).toBe('update');
  }

  // A repair that fails leaves the copy that was there.
  vi.stubEnv('PATH', world.path('none'));
  await expect(install()).rejects.toThrow('npm is needed');
  expect(world.read(`${OWN}/model.onnx`)).toBe('some weights');
});

const answer = (route: string, how: Mirror['routes'][string]) => (m: Mirror) =>
  Object.assign(m.routes, { [route]: how });

test.each<[string, (m: Mirror) => unknown, RegExp]>([
  ['a refusal', answer('/onnx', (r) => r.writeHead(403).end()), /model_quantized.onnx .* answered 403 Forbidden/],
  ['other content', answer('/onnx', (r) => r.end('same length!')), /hash is not that of the pinned file/],
  ['a page in its place', answer('/onnx', (r) => r.end('<p>Log in first'.repeat(9))), /larger than the pinned/],
  ['a broken line', answer('/onnx', (r) => r.write('some', () => r.destroy())), /other side closed/],
  ['a hub that is no address', () => vi.stubEnv('HF_ENDPOINT', 'mirror'), /HF_ENDPOINT must be an address/],
  ['a proxy that is no address', () => vi.stubEnv('HTTPS_PROXY', 'a b'), /HTTPS_PROXY or HTTP_PROXY is not/],
  ['a missing npm', (m) => vi.stubEnv('PATH', m.world.path('none')), /npm is needed.*\n.*not on the PATH/],
  ['a registry without it', answer('/onnxruntime-node', (r) => r.writeHead(404).end('{}')), /npm could not.*\n.*E404/],
  ['another runtime', (m) => Object.assign(m.pins.packages[0], { sha512: 'x' }), /not have the pinned hash/],
  ['a runtime that does not load', () => vi.stubEnv('OLD_SYSTEM', '1'), /not work on this system:\nGLIBC_2.28/],
  ['another platform', (m) => Object.assign(m.pins, { platforms: ['plan9/x64'] }), /not made for .* only for plan9/],
  ['a stop while npm fetches', (m) => answer('/runtime.tgz', () => m.stop.abort())(m), /aborted/],
])('%s is named, and leaves nothing', async (_, arrange, message) => {
  const m = await mirror();
  arrange(m);
  await expect(m.install()).rejects.toThrow(message);
  expect(existsSync(m.world.path('models'))).toBe(false);
});

test('the model comes through a proxy', async () => {
  const { address, routes, install } = await mirror();
  const tunnels = new Set<string>();
  const proxy = createServer().on('connect', ({ url }, client) => {
    tunnels.add(`http://${url}`);
    const far = connect(Number(new URL(address).port), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, far]) socket.on('error', () => {});
    client.pipe(far).pipe(client);
  });
  vi.stubEnv('HTTP_PROXY', await listening(proxy));
  routes['/onnx'] = (response) => response.writeHead(418).end();
  await expect(install()).rejects.toThrow('418');
  expect([...tunnels]).toEqual([address]);
});

test('a given folder must hold the pinned model, and then only the runtime is fetched', async () => {
  const { world, asked, install, state } = await mirror();
  await expect(install('given')).rejects.toThrow('given has no tokenizer.json');
  for (const path of Object.keys(CONTENTS)) world.write(`given/${path}`, 'other');
  await expect(install('given')).rejects.toThrow('tokenizer.json does not have the pinned hash');
  for (const [path, text] of Object.entries(CONTENTS)) world.write(`given/${path}`, text);
  await install('given');
  expect([state(), [...new Set(asked)]]).toEqual(['on', ['/onnxruntime-node', '/runtime.tgz']]);
});

test.each(['SIGINT', 'SIGKILL'] as const)('%s in a download leaves nothing', async (signal) => {
  const { world, routes } = await mirror();
  world.write('models/mine.txt', 'mine');
  routes['/json'] = (response) => response.write('{', () => child.kill(signal));
  const child = world.start(['install', 'meaning']);
  const said = child.stderr.setEncoding('utf8').toArray();
  expect(await once(child, 'exit')).toEqual([null, signal]);
  expect((await said).join('')).toBe(signal === 'SIGINT' ? 'Stopped. Nothing was installed.\n' : '');
  await expect.poll(() => readdirSync(world.path('models')), { timeout: 30_000 }).toEqual(['mine.txt']);
});

test('a dry run gives the size, and neither asks nor writes', async () => {
  const { world, asked } = await mirror();
  expect((await world.call(['install', 'meaning', '--dry-run'])).stdout).toMatch(/23\.7 MB.*115\.6 MB/);
  expect(JSON.parse((await world.call(['install', 'meaning', '--dry-run', '--json'])).stdout)).toMatchObject({
    target: 'meaning',
    dry_run: true,
    files: [{ path: world.path(OWN), piece: 'model', action: 'create' }],
  });
  for (const args of [
    ['meaning', '--export', 'out'],
    ['codex', '--model', 'given'],
  ]) {
    expect(await world.call(['install', ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/only with/),
    });
  }
  expect([asked, existsSync(world.path('models'))]).toEqual([[], false]);
});

test("doctor tells of a damaged copy, and uninstall spares the person's files", async () => {
  const world = newWorld();
  world.configure({ modelsDir: world.path('models') });
  world.write('models/model.onnx', 'mine');
  const doctor = async () => JSON.parse((await world.call(['doctor', '--json'])).stdout);
  expect((await doctor()).meaning).toEqual({ state: 'off', path: world.path('models'), embedded: null, waiting: null });
  world.write(`${OWN}/model.onnx`, '');
  const { meaning, faults } = await doctor();
  expect(meaning.state).toBe('damaged');
  expect(faults).toContainEqual(
    expect.objectContaining({ code: 'damaged-model', remedy: 'Run: deja-etl install meaning' }),
  );
  expect((await world.call(['uninstall', 'meaning'])).stdout).toContain(`Deleted ${world.path(OWN)}`);
  expect(readdirSync(world.path('models'))).toEqual(['model.onnx']);
});

test("an agent's processes find the folder that a variable named when it was wired", async () => {
  const world = newWorld();
  vi.stubEnv('HOME', world.env.HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  const folder = async (db = world.db) => (await loadSettings({ db, config: world.config })).modelsDir;
  const usual = await folder();
  world.write(`${OWN}/model.onnx`, '');
  world.env.DEJA_ETL_MODELS = 'models';
  expect((await world.call(['install', 'codex'])).status).toBe(0);
  expect([await folder(), await folder(world.path('other.duckdb'))]).toEqual([world.path('models'), usual]);

  world.configure({ modelsDir: 'mine' });
  expect(await folder()).toBe(`${dirname(world.config)}/mine`);
  vi.stubEnv('DEJA_ETL_MODELS', world.path('named'));
  expect(await folder()).toBe(world.path('named'));
  vi.stubEnv('DEJA_ETL_MODELS', '');
  world.configure({});
  world.remove(OWN);
  expect(await folder()).toBe(usual);
});

test('a note that cannot be written is told, and stops nothing', async () => {
  const world = newWorld();
  world.write(`${OWN}/model.onnx`, '');
  world.write(`${dirname(world.config)}/models.json/in-the-way`, '');
  world.env.DEJA_ETL_MODELS = 'models';
  const { status, stderr } = await world.call(['install', 'codex']);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/Cannot write .*models\.json.*"modelsDir"/)]);
});
