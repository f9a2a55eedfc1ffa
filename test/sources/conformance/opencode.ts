import { conforming, database } from '../../../fixtures/opencode-store.js';
import type { StoreFixture } from '../../support/store-fixture.js';

const file = 'opencode.db';

export const STORES: StoreFixture[] = [
  {
    name: 'a database of 2.x',
    format: 'sqlite',
    file,
    render: (words, note) => ({ [file]: database({ v2: [conforming(words, note)] }) }),
  },
];
