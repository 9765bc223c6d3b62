const SHELL_TOOL = {
  name: 'bash',
  description: 'Runs a shell command in the workspace.',
  parameters: { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] },
};

export async function complete({ endpoint, model, temperature }, messages) {
  const tools = [{ type: 'function', function: SHELL_TOOL }];
  const response = await fetch(`${endpoint.baseUrl}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${endpoint.apiKey}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model, temperature, messages, tools }),
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return (await response.json()).choices[0].message;
}
