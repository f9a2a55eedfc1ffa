import { hashOf } from '../../pipeline/hash.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { decodeBlock } from '../decoders/blocks.js';
import { type Fields, idOf } from '../io/fields.js';
import type { LoggedStep } from '../live.js';

export function stepIn(block: Fields): LoggedStep | null {
  const item = decodeBlock(block, new ReadReport())?.items[0];
  return item ? { ...item, id: idOf(block.stepId) ?? hashOf(JSON.stringify(block)) } : null;
}
