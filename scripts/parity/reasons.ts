const SECTION = /^## Differences from running it alone\n([\s\S]*?)(?=^## |(?![\s\S]))/m;

export interface Verdict {
  /** Differences that the page does not explain. */
  unexplained: string[];
  /** Names on the page that no difference has. */
  outdated: string[];
}

/** Holds the differences against the page's table, whose first column names them in backticks. `*` matches any text. */
export function checkReasons(page: string, differences: string[]): Verdict {
  const rows = [...(SECTION.exec(page)?.[1] ?? '').matchAll(/^\|([^|]+)\|\s*[^\s|]/gm)];
  const listed = rows.flatMap(([, cell = '']) =>
    [...cell.matchAll(/`([^`]+)`/g)].map(([, name = '']) => name),
  );
  const matches = (name: string, difference: string): boolean =>
    new RegExp(`^${name.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`).test(difference);
  return {
    unexplained: differences.filter((difference) => !listed.some((name) => matches(name, difference))),
    outdated: listed.filter((name) => !differences.some((difference) => matches(name, difference))),
  };
}
