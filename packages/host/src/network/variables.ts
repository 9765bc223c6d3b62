import { ProtocolError } from '@harness-runtime/protocol';
import { type Environment, PROXY_VARIABLE } from '../environment.ts';
import { proxyUrlOf } from './operator-proxy.ts';
import { destinationOf, isLoopback, LOOPBACK, mayTry, type NetworkRule } from './rule.ts';

const NAMES_PROXY = /^(https?|all)_proxy$/i;
/** As harnesses name the address of their model. */
const NAMES_MODEL =
  /(^|_)(ANTHROPIC|OPENAI|GEMINI|OLLAMA|OPENROUTER|DEEPSEEK|LITELLM|STUDIO|LLM|MODEL)_(\w+_)?(URL|BASE|ENDPOINT|HOST)$/;
/** Python's httpx fails on `[::1]`, so the proxy itself leads that spelling back inside. */
const DIRECT = `localhost,${LOOPBACK},::1,0.0.0.0`;

/** Git shows no word of a proxy's. But on this status it tells the proxy's credential helper, which can say why. */
export const GIT_REFUSAL = 407;
const GIT_HELPER =
  '!f() { [ $1 != erase ] || echo Refused by sandbox.network. The operator can add this host to that setting. >&2; }; f';

export function withoutProxies(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !PROXY_VARIABLE.test(name)));
}

/** The variables that send programs through the session's proxy. */
export function throughProxy(env: Environment, port: number): Environment {
  const url = `http://${LOOPBACK}:${port}`;
  const git = [env.GIT_CONFIG_PARAMETERS, `'credential.${url}.helper=${GIT_HELPER}'`];
  const java = [
    ...['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=${LOOPBACK} -D${scheme}.proxyPort=${port}`),
    '-Daether.connector.http.useSystemProperties=true',
    env.JAVA_TOOL_OPTIONS,
  ];
  return {
    ...withoutProxies(env),
    ...{ HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: DIRECT },
    ...{ http_proxy: url, https_proxy: url, no_proxy: DIRECT },
    GIT_CONFIG_PARAMETERS: git.filter(Boolean).join(' '),
    // These three take no notice of the usual variables.
    NODE_USE_ENV_PROXY: '1',
    YARN_HTTPS_PROXY: url,
    JAVA_TOOL_OPTIONS: java.filter(Boolean).join(' '),
  };
}

/** The variables whose proxy URL has a user or a password. */
export function secretProxies(env: Environment): string[] {
  return Object.keys(env).filter((name) => NAMES_PROXY.test(name) && env[name]?.includes('@'));
}

/** Refuses a provider's variable that a network of its own would pass over, or would lead to the wrong loopback. */
export function checkOwnVariables(rule: NetworkRule, own: Environment): void {
  for (const [name, value] of Object.entries(own)) {
    if (!value) continue;
    if (NAMES_PROXY.test(name) && rule.anyPublic)
      throw unusable(
        `${name} cannot be honoured`,
        'Set it for the server instead, or set sandbox.network to open',
      );
    const destination = NAMES_MODEL.test(name) && destinationOf(proxyUrlOf(value)?.href ?? '');
    if (destination && isLoopback(destination.host) && !mayTry(rule, destination))
      throw unusable(
        `${name} names the server's loopback`,
        `Give the provider an endpoint, or add ${LOOPBACK}:${destination.port} to sandbox.network`,
      );
  }
}

function unusable(problem: string, remedy: string): ProtocolError {
  const message = `The variable ${problem}, since each conversation has a network of its own. ${remedy}.`;
  return new ProtocolError('PROVIDER_UNAVAILABLE', message);
}
