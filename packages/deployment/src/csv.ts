import { stringify } from 'csv-stringify/sync';

/** No text in it becomes a formula in a spreadsheet. */
export function toCsv(rows: (string | number | null | undefined)[][]): string {
  return stringify(rows, {
    record_delimiter: 'windows',
    escape_formulas: true,
    // Some spreadsheets also split cells at a semicolon or a tab, which would let a formula begin mid-value.
    quoted_match: /[;\s]/,
    cast: { number: (value) => (Number.isInteger(value) ? String(value) : value.toFixed(9)) },
  });
}
