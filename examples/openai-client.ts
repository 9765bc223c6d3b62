import OpenAI from 'openai';

const { HARNESS_URL = 'http://127.0.0.1:4310', KEY } = process.env;
const { responses } = new OpenAI({ baseURL: `${HARNESS_URL}/uhp/v1`, apiKey: KEY });
const first = await responses.create({ input: 'Write hello.txt.', metadata: { harness_id: 'claude-code' } });
const stream = responses.stream({ input: 'Now show it.', previous_response_id: first.id });
stream.on('response.output_text.delta', ({ delta }) => process.stdout.write(delta));
const { id } = await stream.finalResponse();

// A dropped stream resumes after any sequence_number, also once the server has restarted.
const rest = await responses.retrieve(id, { stream: true, starting_after: 3 });
for await (const event of rest) console.log(event.type);
