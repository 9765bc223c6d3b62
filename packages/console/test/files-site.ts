const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

export const ODD_NAME = '<img src=x onerror=alert(1)> #1 100%?\u202e.txt';

const pdfPage = (contents) =>
  `<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents ${contents} 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>`;
const pdfText = (text) => {
  const stream = `BT /F 24 Tf 40 100 Td (${text}) Tj ET`;
  return `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`;
};
const PDF_OBJECTS = [
  '<</Type/Catalog/Pages 2 0 R>>',
  '<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>',
  pdfPage(5),
  pdfPage(6),
  pdfText('First page'),
  pdfText('Second page'),
];

/** What an agent might leave in a workspace. */
export const SITE = {
  [ODD_NAME]: '<b>stays text</b>\n',
  'large.log': 'one line of a long log\n'.repeat(15_000),
  'logo.svg':
    '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><script>console.error("the SVG ran")</script><circle cx="40" cy="40" r="30" fill="teal"/></svg>',
  'paper.pdf': `%PDF-1.4\n${PDF_OBJECTS.map((body, at) => `${at + 1} 0 obj\n${body}\nendobj\n`).join('')}trailer\n<</Root 1 0 R>>\n%%EOF`,
  'site/index.html': `<!doctype html><title>Site</title><link rel="stylesheet" href="css/main.css?v=2">
    <h1>Café</h1><img alt="dot" src="a%20dot.png"><img alt="absent" src="absent.png">
    <form><button disabled>Add</button></form><output></output><a href="reach.html">Next page</a>
    <script src="/classic.js"></script><script type="module" src="js/main.js"></script>`,
  'site/a dot.png': Buffer.from(PIXEL, 'base64'),
  'site/css/main.css': '@import "colors.css"; body { font-family: sans-serif }',
  'site/css/colors.css': 'h1 { color: rgb(0, 128, 128); background: url("../a dot.png") no-repeat }',
  'site/classic.js': 'localStorage.setItem("word", "stored");',
  'site/data.json': '{"word": "fetched"}',
  'site/js/words.js': 'import "./main.js"; export const imported = "imported";',
  'site/js/main.js': `import { imported } from './words.js';
    document.querySelector('button').disabled = false;
    document.forms[0].onsubmit = async (event) => {
      event.preventDefault();
      const { word } = await (await fetch('data.json')).json();
      document.querySelector('output').append([imported, localStorage.getItem('word'), word].join(' '));
    };`,
  'site/reach.html': `<!doctype html><pre></pre><script type="module">
    const tries = {
      parent: () => parent.document.title,
      cookie: () => document.cookie,
      storage: () => parent.localStorage.length,
      api: () => fetch('/v1/conversations', { credentials: 'include', mode: 'no-cors' }),
    };
    const outcomes = { origin };
    for (const [name, reach] of Object.entries(tries))
      outcomes[name] = await Promise.resolve().then(reach).then(() => 'reached', (error) => error.name);
    document.querySelector('pre').append(JSON.stringify(outcomes));
    </script>`,
};
