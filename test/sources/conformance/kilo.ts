import { conforming, database } from '../../../fixtures/opencode-store.js';
import type { StoreFixture } from '../../support/store-fixture.js';

const file = 'kilo.db';

export const STORES: StoreFixture[] = [
  {
    name: 'a database of 1.x',
    format: 'sqlite',
    file,
    render: (words, note) => ({ [file]: database({ v1: [conforming(words, note)] }) }),
  },
];
