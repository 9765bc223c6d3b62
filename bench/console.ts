// Frame times of the console at 50,000 events against 500, in one run: node bench/console.ts
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { median, percentile, printTable, verdict } from './report.ts';
import { type Ours, startOurs } from './targets/ours.ts';

const SMALL = 500;
const LARGE = 50_000;
const ROUNDS = 3;
const FRAMES = 150;
const EVENTS_PER_STEP = 5;
const GOAL = { atMost: 1.5 };
const TRANSCRIPT = '[aria-label="Transcript"]';

type Figures = Record<string, number>;

/** Waits for an answer after that many events, and then streams Markdown until it is stopped. */
async function prepare(
  { http, newConversation }: Ours,
  events: number,
): Promise<{ id: string; conversationId: string }> {
  const history = Array.from({ length: events / EVENTS_PER_STEP }, (_, step) => [
    { reasoning: `Step ${step} needs a look.` },
    { text: `Step **${step}** runs \`npm test\`:\n\n- once\n- and again` },
    { tool: { name: 'shell', kind: 'execute', input: { command: `npm test ${step}` }, output: 'ok' } },
  ]).flat();
  const stream = { text: 'More **words** with `code` in them.\n\n', repeat: 100_000, delayMs: 20 };
  const script = [...history, { input: { title: 'Stream?' } }, stream];
  const conversationId = await newConversation();
  const config = { policy: { default: 'allow' }, options: { script } };
  const { id } = await http.json('/v1/executions', {
    conversationId,
    providerId: 'mock',
    input: 'Go',
    config,
  });
  // The console polls the newest turn's record, which for this one would hold the whole script.
  await http.json('/v1/executions', { conversationId, providerId: 'mock', input: 'Next' });
  while ((await http.json<{ state: string }>(`/v1/executions/${id}`)).state !== 'awaiting_input') {
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
  return { id, conversationId };
}

/** The time between frames cannot fall below the display's, so the main thread's work for each is given too. */
async function frames(page: Page, name: string, scrollBy: number): Promise<Figures> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async (): Promise<number> =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')
      ?.value ?? Number.NaN;
  const before = await busy();
  const times = await page.evaluate<number[]>(`(async () => {
    const times = [];
    let last = await new Promise(requestAnimationFrame);
    while (times.length < ${FRAMES}) {
      if (${scrollBy}) document.querySelector('${TRANSCRIPT}').scrollBy(0, ${scrollBy});
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  })()`);
  const work = ((await busy()) - before) * 1000;
  await devtools.detach();
  return {
    [`${name}, frame p50 ms`]: median(times),
    [`${name}, frame p95 ms`]: percentile(times, 0.95),
    [`${name}, work per frame ms`]: work / FRAMES,
  };
}

async function measure(server: Ours, page: Page, events: number): Promise<Figures> {
  const { id, conversationId } = await prepare(server, events);
  const began = performance.now();
  await page.goto(new URL(`#/conversations/${conversationId}`, page.url()).href);
  await page.locator('.turn-status[data-state="awaiting_input"]').waitFor();
  const opening = performance.now() - began;

  await page.locator(TRANSCRIPT).press('ArrowUp');
  const scrolling = await frames(page, 'Scrolling', -40);
  await page.getByRole('button', { name: 'Latest' }).click();
  await page.getByLabel('Your answer').fill('Yes');
  await page.keyboard.press('Enter');
  await page.getByText('More words').first().waitFor();
  const streaming = await frames(page, 'Streaming', 0);
  const elements = await page.locator(`${TRANSCRIPT} *`).count();
  await server.http.json(`/v1/executions/${id}:cancel`, {});
  // It is drawn only if the list has followed the end.
  await page.locator('.turn-status[data-state="cancelled"]').waitFor();
  return { ...scrolling, ...streaming, 'Elements in the transcript': elements, 'Opening, ms': opening };
}

const server = await startOurs({ sandbox: { mode: 'off' } });
const onPath = (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, 'chromium'));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(120_000);
  const { path } = await server.http.json<{ path: string }>('/v1/sign-in/links', {});
  await page.goto(server.http.origin + path);
  await page.getByRole('navigation', { name: 'Main' }).waitFor();

  const small: Figures[] = [];
  const large: Figures[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    small.push(await measure(server, page, SMALL));
    large.push(await measure(server, page, LARGE));
  }
  printTable(
    [`Median of ${ROUNDS}`, '500 events', '50,000 events', 'Ratio', 'Goal'],
    Object.keys(small[0] ?? {}).map((name) => {
      const [few = 0, many = 0] = [small, large].map((runs) =>
        median(runs.map((run) => run[name] ?? Number.NaN)),
      );
      return [name, few, many, many / few, name.startsWith('Opening') ? '' : verdict(many / few, GOAL)];
    }),
  );
} finally {
  await browser.close();
  await server.stop();
}
