/** @import { Opaque, Wrap } from './types.ts' */

/** @type {Wrap} */
export const wrap = (owner, name, replacement) => {
  const original = /** @type {Opaque} */ (owner[name]);
  const replace = /** @type {Opaque} */ (replacement);
  /** @type {(this: unknown, ...given: unknown[]) => unknown} */
  const wrapped = function (...given) {
    return replace.call(this, original.bind(this), ...given);
  };
  Object.assign(/** @type {object} */ (owner), { [name]: wrapped });
};

/**
 * The same object, but for one method, which gives `result`.
 * @template {object} Target
 * @param {Target} target
 * @param {string} method
 * @param {unknown} result
 * @returns {Target}
 */
export function withResult(target, method, result) {
  return new Proxy(target, {
    get(_, key) {
      if (key === method) return () => result;
      const member = Reflect.get(target, key);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}
