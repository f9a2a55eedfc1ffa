import { csvLines } from '../../../display/csv.js';
import type { SqlValue } from '../../../query/sql-value.js';
import type { Group, StatsResult, Waste } from '../../../query/stats/results.js';

/** The columns are the fields of the JSON. Groups get no row for their total, which a spreadsheet would add in. */
export function statsCsv({ total, by, groups, prices_date }: StatsResult): string {
  const keys = [by ?? []].flat().flatMap((name) => (name === 'session' ? [name, 'title'] : name));
  const fields = [...keys, ...Object.keys(total)] as (keyof Group)[];
  const rows: readonly Partial<Group>[] = by ? groups : [total];
  const cells = (row: Partial<Group>): SqlValue[] => [
    ...fields.map((field) => cellOf(field, row[field] ?? null)),
    row.estimated_calls ? (prices_date ?? null) : null,
  ];
  return csvLines([[...fields, 'prices_date'], ...rows.map(cells)]);
}

const WASTE_FIELDS = ['cause', 'calls', 'tokens', 'estimated_cost_usd', 'share', 'unpriced_calls', 'advice'] as const;

/** A row for each cause. */
export function wasteCsv(waste: readonly Waste[]): string {
  return csvLines([[...WASTE_FIELDS], ...waste.map((row) => WASTE_FIELDS.map((field) => cellOf(field, row[field])))]);
}

function cellOf(field: string, value: string | number | null): SqlValue {
  return typeof value === 'number' && field.endsWith('_usd') ? value.toFixed(6) : value;
}
