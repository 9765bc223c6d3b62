import type { Step } from '@harness-runtime/scripted-model';

const WORD_MS = 25;

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Hello from a real harness</title>
<style>
  :root { color-scheme: light dark; font: 18px/1.5 system-ui, sans-serif }
  body { display: grid; place-content: center; min-height: 90vh; text-align: center }
  button { font: inherit; padding: .5em 1.2em; border: 0; border-radius: 2em; background: #3e63dd; color: white }
</style>
<h1>Hello from a real harness</h1>
<p>A scripted model dictated this page, and a real harness wrote it to disk.</p>
<p><button onclick="this.textContent = 'Clicks: ' + ++this.value" value="0">Click me</button></p>
</html>
`;

const SUMMARY = `## That was the whole script

| Part | In this demo |
| --- | --- |
| The harness, its tools and your approvals | Real |
| Files, patches and downloads | Real |
| The model's words and token counts | **Scripted** |
| The cost | Those counts at a made-up price; nothing is charged |

If you allowed both, open \`index.html\` under **Files** to see the page. Then try another harness, a fork, or **Compare**.

To work with a real model, stop the demo and run:

\`\`\`sh
harness serve
\`\`\``;

/** Played for any prompt. It claims no outcome, since each of its calls may be denied. */
export const TOUR: Step[] = [
  {
    think:
      'My replies are fixed, so I should say so first. Then I will make a plan, write a small page and put it in place.',
    say: '**This model is scripted.** Whatever you type, it gives this same tour, so no key is needed. The harness that runs it is real.',
    delayMs: WORD_MS,
    plan: ['Write a small web page', 'Put it in place with a shell command', 'Sum up'],
  },
  {
    say: 'First a draft of the page. By default, nothing is written until you approve.',
    delayMs: WORD_MS,
    // Claude Code will not replace a file that it has not read, as the page would be in a later turn.
    write: { path: 'draft.html', content: PAGE },
  },
  {
    say: 'Now a command, which makes it `index.html` and notes its size in `sizes.log`.',
    delayMs: WORD_MS,
    run: 'mv draft.html index.html && wc -c index.html | tee -a sizes.log',
  },
  { say: SUMMARY, delayMs: WORD_MS },
];
