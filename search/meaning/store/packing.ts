// How the passages of one session lie in a row of `_etl.passages`.

/** Where a passage stands in its session. */
export interface Place {
  readonly seq: number;
  readonly part: number;
}

/** A vector as it is kept: a byte for each dimension, scaled so that the largest is 127. */
export type Vector = Int8Array;

export interface Embedded extends Place {
  /** The hash of its text. */
  readonly key: string;
  readonly vector: Vector;
}

export interface Packed {
  /** `PLACE_NUMBERS` numbers for each passage. The last is the square of its vector's length. */
  readonly places: Uint8Array;
  readonly keys: Uint8Array;
  readonly vectors: Uint8Array;
}

export const PLACE_NUMBERS = 3;
/** Those of `hashOf`. */
export const KEY_BYTES = 10;

export function quantized(floats: Float32Array): Vector {
  const largest = floats.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Int8Array.from(floats, (value) => Math.round((127 * value) / largest));
}

export function pack(passages: readonly Embedded[]): Packed {
  const places = passages.flatMap(({ seq, part, vector }) => [seq, part, square(vector)]);
  return {
    places: new Uint8Array(Int32Array.from(places).buffer),
    keys: Buffer.from(passages.map(({ key }) => key).join(''), 'hex'),
    vectors: Buffer.concat(
      passages.map(({ vector }) => new Uint8Array(vector.buffer, vector.byteOffset, vector.length)),
    ),
  };
}

export function keysIn(keys: Uint8Array): string[] {
  const bytes = Buffer.from(keys.buffer, keys.byteOffset, keys.length);
  return Array.from({ length: keys.length / KEY_BYTES }, (_, n) =>
    bytes.toString('hex', n * KEY_BYTES, (n + 1) * KEY_BYTES),
  );
}

/** Each key of a row, with its vector. */
export function vectorsIn({ keys, vectors }: Pick<Packed, 'keys' | 'vectors'>): [string, Vector][] {
  const size = (vectors.length * KEY_BYTES) / keys.length;
  return keysIn(keys).map((key, n) => [key, new Int8Array(vectors.buffer, vectors.byteOffset + n * size, size)]);
}

/** The length of the mean of these vectors, each taken at length 1. */
export function meanLength(vectors: readonly Vector[]): number {
  const sum = new Float64Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) {
    const length = Math.sqrt(square(vector)) || 1;
    for (let n = 0; n < sum.length; n++) (sum[n] as number) += (vector[n] as number) / length;
  }
  return Math.hypot(...sum) / (vectors.length || 1);
}

function square(vector: Vector): number {
  return vector.reduce((sum, value) => sum + value * value, 0);
}
