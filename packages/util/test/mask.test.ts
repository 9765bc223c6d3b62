import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMask } from '../src/mask.ts';

const word = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength, maxLength });

test('hides every character of every secret and no other, wherever the text is cut', () => {
  const property = fc.property(
    fc.array(word(1, 5), { maxLength: 3 }),
    fc.array(word(0, 6)),
    (secrets, chunks) => {
      const text = chunks.join('');
      const expected = [...text];
      for (const secret of secrets)
        for (let at = 0; at < text.length; at++)
          if (text.startsWith(secret, at)) expected.fill('*', at, at + secret.length);
      const mask = createMask(secrets, (length) => '*'.repeat(length));
      expect(chunks.map(mask.push).join('') + mask.flush()).toBe(expected.join(''));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
