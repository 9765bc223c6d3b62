/** Keeps the start and the end. The result has no half of a character, which model endpoints refuse. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text.toWellFormed();
  const half = Math.floor(maxLength / 2);
  const gap = `\n[${text.length - 2 * half} characters are left out.]\n`;
  return (text.slice(0, half) + gap + text.slice(text.length - half)).toWellFormed();
}
