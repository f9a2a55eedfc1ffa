import { csvLines } from '../../../display/csv.js';
import type { SqlValue } from '../../../query/sql-value.js';
import type { SqlReply } from '../../server/sql-process.js';

export function resultCsv({ columns, types, rows }: SqlReply): string {
  // A large integer came as text, and as text one below zero would be taken for a formula.
  const cell = (value: SqlValue, n: number): SqlValue =>
    types[n] === 'number' && typeof value === 'string' && /^-?\d+$/.test(value) ? BigInt(value) : value;
  return csvLines([[...columns], ...rows.map((row) => row.map(cell))]);
}
