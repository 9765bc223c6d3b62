export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The workspace path that a URL in the file `from` names, if it names one. */
export function resolvePath(reference: string, from: string): string | undefined {
  if (/^\s*(#|$)/.test(reference)) return undefined;
  try {
    const url = new URL(reference, `workspace:/${from.split('/').map(encodeURIComponent).join('/')}`);
    const isLocal = url.protocol === 'workspace:' && url.host === '';
    return isLocal ? decodeURIComponent(url.pathname.slice(1)) : undefined;
  } catch {
    return undefined;
  }
}
