// A server that erases the tenant `acme`, and is killed at one step of that.

import { join } from 'node:path';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { openServer } from './erasure-server.ts';

const { dataDir, step } = JSON.parse(process.argv[2]);
const store = await openSqliteStore({ path: join(dataDir, 'harness.db') });
const die = () => process.kill(process.pid, 'SIGKILL');

function after(name, isMeant = () => true) {
  const original = store[name];
  store[name] = (...given) => original(...given).then((result) => (isMeant(...given) ? die() : result));
}

if (step === 'on acceptance') after('updateDocument', (_, { collection }) => collection === 'erasing');
if (step === 'between records and files') after('deleteConversation');
if (step === 'among the tables') store.watchDocuments('profiles', die);
if (step === 'before the end is recorded') after('eraseTenant');

const { admin } = await openServer({ dataDir, store });
// The later servers find the erasure in the store, and are asked nothing.
if (step === 'on acceptance') await admin.eraseTenant('acme');
setInterval(() => {}, 1000);
