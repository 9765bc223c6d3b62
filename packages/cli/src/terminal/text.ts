import { styleText } from 'node:util';

const CONTROLS = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;
const CONTROLS_AND_INVISIBLES = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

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

export function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function indent(text: string, margin: string): string {
  return margin + text.replace(/\n$/, '').replaceAll('\n', `\n${margin}`);
}

/** Styles text for standard error, if that is a terminal that wants colour. */
export function style(format: Parameters<typeof styleText>[0], text: string): string {
  return process.stderr.isTTY ? styleText(format, text, { stream: process.stderr }) : text;
}

function spellOut(character: string): string {
  return character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');
}
