import { parentPort } from 'node:worker_threads';
import type { NumberedDocument } from './documents.js';
import { SegmentBuilder } from './segment-builder.js';

export interface Job {
  readonly documents: readonly NumberedDocument[];
  readonly last: boolean;
}

// Answers each job, in order, with the segments that it completed.
const builder = new SegmentBuilder();
parentPort?.on('message', ({ documents, last }: Job) => {
  const segments = builder.add(documents, last);
  parentPort?.postMessage(
    segments,
    segments.flatMap((segment) => [segment.documents.buffer, segment.blocks.bytes.buffer]),
  );
});
