import { isMembers, type Members, type PublicTypes, type Shape } from './shape.ts';

/** Whether users are handed values of a type, or have to make them. Each parameter turns it round. */
type Flow = 'received' | 'supplied';

const SIGNATURE = /^(new )?\(\)/;

/**
 * Each way in which code that compiled against `before` may fail against `after`. Users never make values of the
 * `sealed` types themselves, so those may gain required members.
 */
export function findBreaks(
  before: PublicTypes,
  after: PublicTypes,
  sealed: readonly string[] = [],
): string[] {
  const comparison = new Comparison(before, after, sealed);
  const pairs = Object.entries(before.exports).flatMap(([entry, members]) =>
    Object.entries(members).map(([key, old]) => ({
      place: `${entry}: ${key}`,
      isType: key.startsWith('type '),
      old,
      now: after.exports[entry]?.[key],
    })),
  );
  // Values go first, since they show which way each type flows.
  const breaks = pairs
    .toSorted((first, second) => Number(first.isType) - Number(second.isType))
    .flatMap(({ place, isType, old, now }) => {
      if (now === undefined) return [`${place} is no longer exported`];
      const flows: Flow[] = isType ? comparison.flowsOf(old) : ['received'];
      return flows.flatMap((flow) => comparison.compare(old, now, flow, place));
    });
  return [...new Set(breaks)];
}

function primitiveOf(shape: Shape): string | undefined {
  if (typeof shape !== 'string') return undefined;
  if (/^['`]/.test(shape)) return 'string';
  if (/^-?\d/.test(shape)) return 'number';
  return shape === 'true' || shape === 'false' ? 'boolean' : undefined;
}

function fits(value: Shape, target: Shape): boolean {
  if (value === target || value === 'never' || target === 'unknown' || target === 'any') return true;
  return target === primitiveOf(value) || (target === 'object' && isMembers(value));
}

/** A member of a union that code can name in a `case`. */
function isCase(shape: Shape): boolean {
  return isMembers(shape) || (typeof shape === 'string' && shape.startsWith("'"));
}

function show(shape: Shape): string {
  if (typeof shape === 'string') return shape;
  return isMembers(shape) && typeof shape.type === 'string'
    ? shape.type
    : `{ ${Object.keys(shape).join(', ')} }`;
}

function resolve(shape: Shape, { shapes }: PublicTypes): Shape {
  return typeof shape === 'string' && shape.startsWith('$') ? (shapes[shape] ?? shape) : shape;
}

function alternatives(shape: Shape, types: PublicTypes): Shape[] {
  const resolved = resolve(shape, types);
  return Array.isArray(resolved) ? resolved.flatMap((member) => alternatives(member, types)) : [shape];
}

class Comparison {
  readonly #before: PublicTypes;
  readonly #after: PublicTypes;
  readonly #sealed: Set<Shape>;
  readonly #seen = { received: new Set<Shape>(), supplied: new Set<Shape>() };
  readonly #results = {
    received: new Map<Members, Map<Members, string[]>>(),
    supplied: new Map<Members, Map<Members, string[]>>(),
  };

  constructor(before: PublicTypes, after: PublicTypes, sealed: readonly string[]) {
    this.#before = before;
    this.#after = after;
    const named = Object.values(before.exports).flatMap((members) =>
      sealed.flatMap((name) => members[`type ${name}`] ?? []),
    );
    this.#sealed = new Set(named.map((shape) => resolve(shape, before)));
  }

  /** A type that no exported value mentions may be used either way. */
  flowsOf(shape: Shape): Flow[] {
    const both: Flow[] = ['received', 'supplied'];
    const seen = both.filter((flow) => this.#seen[flow].has(resolve(shape, this.#before)));
    return seen.length > 0 && typeof resolve(shape, this.#before) !== 'string' ? seen : both;
  }

  compare(old: Shape, now: Shape, flow: Flow, where: string): string[] {
    const place = typeof old === 'string' && old.startsWith('$') ? old.slice(1) : where;
    this.#seen[flow].add(resolve(old, this.#before));
    const olds = alternatives(old, this.#before);
    const nows = alternatives(now, this.#after).map((shape) => resolve(shape, this.#after));
    const unexplained = new Set(nows);

    const lost = olds.flatMap((member) => {
      const was = resolve(member, this.#before);
      if (nows.some((shape) => fits(was, shape))) return [];
      const closest =
        isMembers(was) && this.#closest(was, nows, flow, member === was ? place : show(member).slice(1));
      if (closest) {
        unexplained.delete(closest.shape);
        return closest.breaks;
      }
      if (flow === 'supplied') return [`${place} no longer accepts ${show(was)}`];
      return isCase(was) ? [`${place} is no longer ${show(was)}`] : [];
    });
    if (flow === 'supplied') return lost;

    // Sets of cases are open: a later version adds event types, error codes and capabilities.
    const known = olds.map((shape) => resolve(shape, this.#before));
    const isNewCase = (shape: Shape): boolean =>
      isCase(shape) && known.filter((was) => isCase(was) && typeof was === typeof shape).length > 1;
    const gained = [...unexplained].filter(
      (shape) => !isNewCase(shape) && !known.some((was) => was === 'void' || fits(shape, was)),
    );
    return [...lost, ...gained.map((shape) => `${place} may now be ${show(shape)}`)];
  }

  #closest(
    was: Members,
    nows: Shape[],
    flow: Flow,
    place: string,
  ): { shape: Members; breaks: string[] } | undefined {
    const isTag = (shape: Shape | undefined): boolean => typeof shape === 'string' && shape.startsWith("'");
    const candidates = nows.filter(isMembers);
    return candidates
      .filter(
        (shape) =>
          candidates.length === 1 ||
          Object.entries(was).every(([key, tag]) => !isTag(tag) || !isTag(shape[key]) || shape[key] === tag),
      )
      .map((shape) => ({ shape, breaks: this.#compareOnce(was, shape, flow, place) }))
      .sort((first, second) => first.breaks.length - second.breaks.length)[0];
  }

  #compareOnce(old: Members, now: Members, given: Flow, place: string): string[] {
    const flow = this.#sealed.has(old) ? 'received' : given;
    this.#seen[flow].add(old);
    const results = this.#results[flow].get(old) ?? new Map<Members, string[]>();
    this.#results[flow].set(old, results);
    if (!results.has(now)) {
      // A type that contains itself meets this entry on the way down.
      results.set(now, []);
      results.set(now, [...new Set(this.#compareMembers(old, now, flow, place))]);
    }
    return results.get(now) ?? [];
  }

  #compareMembers(old: Members, now: Members, flow: Flow, place: string, areParameters = false): string[] {
    const names = new Set([...Object.keys(old), ...Object.keys(now)].map((key) => key.replace(/\?$/, '')));
    return [...names].flatMap((name) => {
      const inside = areParameters ? `${place} parameter ${name}` : `${place}.${name}`;
      const [was, is] = [old[name] ?? old[`${name}?`], now[name] ?? now[`${name}?`]];
      if (is === undefined) return [`${inside} is gone`];
      if (flow === 'supplied' && name in now && !(name in old)) return [`${inside} is now required`];
      if (was === undefined) return [];
      if (flow === 'received' && name in old && !(name in now)) return [`${inside} may now be absent`];
      if (!SIGNATURE.test(name) || !isMembers(was) || !isMembers(is))
        return this.compare(was, is, flow, inside);

      const { returns: returned = 'void', ...took } = was;
      const { returns = 'void', ...takes } = is;
      return [
        ...this.#compareMembers(took, takes, flow === 'received' ? 'supplied' : 'received', place, true),
        ...this.compare(returned, returns, flow, `${place}()`),
      ];
    });
  }
}
