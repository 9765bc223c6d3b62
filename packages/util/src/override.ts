/**
 * `base` with some of its members replaced. A spread would lose the methods of an object that is written as a class,
 * and call the others on the wrong `this`.
 */
export function override<Base extends object>(base: Base, replaced: NoInfer<Partial<Base>>): Base {
  const members: Record<string, unknown> = {};
  for (let owner = base; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const name of Object.getOwnPropertyNames(owner)) {
      if (name === 'constructor') continue;
      const member = Reflect.get(base, name);
      members[name] = typeof member === 'function' ? member.bind(base) : member;
    }
  }
  return { ...members, ...replaced } as Base;
}
