/** A shorter line or encoding, such as the brace of a JSON key file, says nothing and stands everywhere. */
const MIN_PART_LENGTH = 8;

/** The forms in which programs print or store a secret: as it is, line by line, in JSON, in a URL, and in base64. */
export function spellingsOf(secret: string): string[] {
  const value = secret.trim();
  const inJson = JSON.stringify(value).slice(1, -1);
  const parts = [...linesOf(value), ...inBase64(value)].filter((part) => part.length >= MIN_PART_LENGTH);
  return [...new Set([value, inJson, encodeURIComponent(value.toWellFormed()), ...parts])].filter(Boolean);
}

export function linesOf(secret: string): string[] {
  return secret.split(/[\r\n]+/).map((line) => line.trim());
}

/** What comes before it, such as a user's name, shifts the encoding in one of three ways, and blurs its edges. */
function inBase64(value: string): string[] {
  return [0, 1, 2].map((shift) => {
    const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(value)]);
    return bytes.toString('base64').slice(Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}
