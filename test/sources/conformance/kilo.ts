import type { StoreFixture } from '../../support/store-fixture.js';
import { conforming, database } from '../opencode/store.js';

const file = 'kilo.db';

export const STORES: StoreFixture[] = [
  {
    name: 'a database of 1.x',
    format: 'sqlite',
    file,
    render: (words, note) => ({ [file]: database({ v1: [conforming(words, note)] }) }),
  },
];
