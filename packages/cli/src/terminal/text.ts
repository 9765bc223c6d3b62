import { styleText } from 'node:util';
import widthOf from 'fast-string-width';

const CONTROLS = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;
const CONTROLS_AND_INVISIBLES = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
const MIN_LAST_COLUMN = 12;

export type Format = Parameters<typeof styleText>[0];

/** Spells out whatever could move the cursor, reorder text or give the terminal a command. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROLS, spellOut);
}

/** For what a person must judge: characters that take no space are spelled out too. */
export function exact(text: string): string {
  return text.replace(CONTROLS_AND_INVISIBLES, spellOut);
}

/** JSON that is safe to show. `JSON.stringify` alone lets some controls through. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(CONTROLS, spellOut);
}

export function oneLine(text: string, maxLength = 100): string {
  const whole = text.trim();
  const line = whole.slice(0, maxLength).replace(/\r?\n.*/s, '');
  return printable(line === whole ? line : `${line} ...`);
}

/** For a name, which must stay on its line and in its column. */
export function exactName(name: string): string {
  return exact(name).replace(/[\n\t]/g, spellOut);
}

interface TableOptions {
  /** On a terminal, cuts the last column so that no row wraps. */
  fit?: boolean;
  formatOf?(cell: string, row: number, column: number): Format | undefined;
}

/** For standard output. */
export function table(rows: string[][], { fit, formatOf }: TableOptions = {}): string {
  const { stdout } = process;
  const widths = (rows[0] ?? [])
    .slice(0, -1)
    .map((_, column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0) + 2);
  const used = widths.reduce((sum, width) => sum + width, 0);
  const room =
    fit && stdout.columns ? Math.max(stdout.columns - used, MIN_LAST_COLUMN) : Number.POSITIVE_INFINITY;
  const lineOf = (cells: string[], row: number): string[] =>
    cells.map((cell, column) => {
      const width = widths[column];
      const text = width === undefined && widthOf(cell) > room ? cutTo(room, cell) : cell;
      const format = formatOf?.(cell, row, column);
      return (format ? style(format, text, stdout) : text) + ' '.repeat(width ? width - widthOf(text) : 0);
    });
  return rows.map((cells, row) => lineOf(cells, row).join('').trimEnd()).join('\n');
}

export function indent(text: string, margin: string): string {
  return margin + text.replace(/\n$/, '').replaceAll('\n', `\n${margin}`);
}

/** Styles text for that stream, if it is a terminal that wants colour. */
export function style(format: Format, text: string, stream: NodeJS.WriteStream = process.stderr): string {
  return stream.isTTY ? styleText(format, text, { stream }) : text;
}

function cutTo(columns: number, text: string): string {
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (widthOf(kept + segment) >= columns) break;
    kept += segment;
  }
  return `${kept}…`;
}

function spellOut(character: string): string {
  return character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');
}
