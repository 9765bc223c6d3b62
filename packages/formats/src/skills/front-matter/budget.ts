/** Parsing YAML costs time for each token and each fault, and these come with a line or with one of these marks. */
const MARK = /[,:?[\]{}&*!|>#"'\\]|-[ \t]/g;

type Cost = Record<'skills' | 'characters' | 'lines' | 'marks', number>;

const OF_ONE: Cost = { skills: 1, characters: 32_768, lines: 500, marks: 2000 };
const OF_ALL: Cost = { skills: 300, characters: 262_144, lines: 2000, marks: 10_000 };
const UNITS = { skills: 'skills', characters: 'characters', lines: 'lines', marks: 'punctuation marks' };

/** The limit that the front matter of one skill passes, in words. Ask before the parser sees it. */
export function frontMatterLimitPassedBy(frontMatter: string): string | undefined {
  return limitPassed(costOf(frontMatter), OF_ONE);
}

/** About how many milliseconds it takes to parse, if every line needs mending. */
export function parsingCostOf(frontMatter: string): number {
  const { characters, lines, marks } = costOf(frontMatter);
  return 0.2 + characters / 4000 + lines / 20 + marks / 200;
}

/** Bounds the front matter of all the skills of one request. It passes over those that are too large to be parsed at all. */
export class FrontMatterBudget {
  readonly #spent: Cost = { skills: 0, characters: 0, lines: 0, marks: 0 };

  spend(frontMatter: string): string | undefined {
    const cost = costOf(frontMatter);
    this.#spent.skills++;
    if (!limitPassed(cost, OF_ONE)) {
      this.#spent.characters += cost.characters;
      this.#spent.lines += cost.lines;
      this.#spent.marks += cost.marks;
    }
    return limitPassed(this.#spent, OF_ALL);
  }
}

function costOf(frontMatter: string): Cost {
  const count = (pattern: RegExp): number =>
    frontMatter.slice(0, OF_ONE.characters).match(pattern)?.length ?? 0;
  return { skills: 1, characters: frontMatter.length, lines: count(/\n/g), marks: count(MARK) };
}

function limitPassed(cost: Cost, limits: Cost): string | undefined {
  const unit = (['skills', 'characters', 'lines', 'marks'] as const).find(
    (each) => cost[each] > limits[each],
  );
  return unit && `the limit of ${limits[unit]} ${UNITS[unit]}`;
}
