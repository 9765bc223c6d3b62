export function isAnthropicAddress(baseUrl: string): boolean {
  return URL.parse(baseUrl)?.hostname === 'api.anthropic.com';
}

export function isOpenRouterAddress(baseUrl: string): boolean {
  return URL.parse(baseUrl)?.hostname === 'openrouter.ai';
}
