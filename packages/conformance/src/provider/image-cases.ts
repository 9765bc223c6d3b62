import type { Files } from '@harness-runtime/core/internal';
import { checkEqual } from '../check.ts';
import { Chat } from './chat.ts';
import { NO_BYTES } from './no-bytes.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';

/** A blue square of 32 pixels, which no harness has a reason to scale. */
export const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAIAAAD8GO2jAAAAKklEQVR42mNQaDhAU8QwasGoBaMWjFowasGoBaMWjFowasGoBaMWDBULAIA5gEwdbtqZAAAAAElFTkSuQmCC';

/** Hands the image to every execution that names a file, and keeps no bytes. */
export const imageFiles: Files = {
  ...NO_BYTES,
  beginExecution: async ({ input }) => ({
    attachments:
      typeof input === 'string' ? [] : [{ path: 'square.png', mediaType: 'image/png', image: PNG }],
    baseline: Promise.resolve(),
  }),
};

export const imageCases: ProviderCase[] = [
  providerCase({
    name: 'sends an image with the prompt',
    rules: ['PRV-35'],
    proves: 'input.image',
    methods: ['find'],
    files: imageFiles,
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const { execution } = await chat.succeed(driver.find(PNG), { fileId: 'square' });
      checkEqual(execution.finalOutput, 'present', "the reply about the image's bytes");
    },
  }),
];
