/**
 * @template Settings
 * @returns {Settings} What the provider wrote for this session.
 */
export function readSettings() {
  const { readFileSync } = process.getBuiltinModule('node:fs');
  return JSON.parse(readFileSync(new URL('../settings.json', import.meta.url), 'utf8'));
}
