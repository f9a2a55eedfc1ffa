import { relative } from 'node:path';
import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { jetbrains } from '../../../sources/registry.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { ScratchStore } from '../../support/scratch-store.js';

const FOLDERS = {
  plain: '.config/JetBrains/GoLand2026.1',
  gateway: '.config/JetBrains/RemoteDev-IU/_home_dev_src_shop',
  studio: '.config/Google/AndroidStudio2025.1',
  chrome: '.config/Google/Chrome',
  flatpak: '.var/app/com.jetbrains.CLion/config/JetBrains/CLion2026.1',
  flatpakStudio: '.var/app/com.google.AndroidStudio/config/Google/AndroidStudio2025.2',
  otherApp: '.var/app/org.example.Editor/config/JetBrains/CLion2026.1',
};

function homeWithIdes(): ScratchStore {
  const home = new ScratchStore(jetbrains);
  for (const [uid, folder] of Object.entries(FOLDERS)) {
    home.write({ [`${folder}/workspace/w.xml`]: s.workspace([s.chat(uid, [s.asked('m', 'hi')])]) });
  }
  return home;
}

async function idesUnder(roots: string[]): Promise<Record<string, unknown>> {
  const archive = new MemoryArchive();
  await archive.run(jetbrains, roots);
  return Object.fromEntries([...archive.sessions.keys()].map((id) => [id.split(':')[1], archive.about(id).ide]));
}

test('the default roots reach Flatpak, Gateway and Android Studio, and no other program', async () => {
  const { root } = homeWithIdes();
  const roots = jetbrains.defaultRoots({ home: root, accountHome: root, platform: 'linux', variables: {} });
  expect(roots.filter((path) => relative(root, path).includes('org.example'))).toEqual([]);
  expect(await idesUnder(roots)).toEqual({
    plain: 'GoLand2026.1',
    gateway: 'RemoteDev-IU',
    studio: 'AndroidStudio2025.1',
    flatpak: 'CLion2026.1',
    flatpakStudio: 'AndroidStudio2025.2',
  });
});

test.each(['.config/JetBrains/RemoteDev-IU', FOLDERS.gateway])('%s works as a root', async (root) => {
  expect(await idesUnder([homeWithIdes().path(root)])).toEqual({ gateway: 'RemoteDev-IU' });
});
