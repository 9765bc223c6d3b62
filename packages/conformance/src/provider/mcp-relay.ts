/**
 * A stdio MCP server that passes each line on to the HTTP one at its first argument, and exits at a line that holds its
 * second. It runs from its own source text, so it may use no name from outside, and no `$`, which a harness may fill in.
 */
export function relayMcp(): void {
  const [, url = '', fatalWord = ''] = process.argv;
  const lines = process.getBuiltinModule('node:readline').createInterface({ input: process.stdin });
  lines.on('line', async (body) => {
    if (body.includes(fatalWord)) process.exit(1);
    const headers = { 'x-secret': String(process.env.SUITE_WORD), 'x-folder': encodeURI(process.cwd()) };
    const reply = await (await fetch(url, { method: 'POST', headers, body })).text();
    if (reply) console.log(reply);
  });
}
