import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import openapiTS, { astToString } from 'openapi-typescript';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { APIS } from './documents.ts';
import { scratch } from './scratch.ts';
import { ADMIN_KEY, serve } from './server.ts';

test('a client made by openapi-typescript compiles, and runs an execution through an approval', async () => {
  const directory = scratch();
  for (const { name, document } of APIS) {
    const types = await openapiTS(structuredClone(document), { silent: true });
    writeFileSync(join(directory, `${name}.ts`), astToString(types));
  }
  const program = join(directory, 'program.ts');
  cpSync(join(import.meta.dirname, 'client-program.ts'), program);
  symlinkSync(join(import.meta.dirname, '../node_modules'), join(directory, 'node_modules'));

  const { options } = ts.convertCompilerOptionsFromJson(
    { strict: true, noEmit: true, skipLibCheck: true, target: 'es2022', module: 'preserve', types: [] },
    directory,
  );
  const problems = ts.getPreEmitDiagnostics(ts.createProgram([program], options));
  expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);

  const { main } = await import('./client-program.ts');
  expect(await main((await serve()).url, ADMIN_KEY)).toEqual({
    state: 'succeeded',
    finalOutput: 'Done.',
    lastEvent: 'run.completed',
    uhpStatus: 'completed',
    refusal: 'VALIDATION_ERROR',
  });
});
