import { UsageError } from './exit.ts';

/** Sends the global tracer's spans over OTLP/HTTP if the standard variables name a collector, and else loads nothing. */
export async function startTracing(): Promise<{ shutdown(): Promise<void> } | undefined> {
  const endpoint = setting('ENDPOINT');
  const { OTEL_SDK_DISABLED, OTEL_TRACES_EXPORTER } = process.env;
  if (!endpoint || OTEL_SDK_DISABLED?.toLowerCase() === 'true' || OTEL_TRACES_EXPORTER === 'none')
    return undefined;
  // The exporter would quietly fall back to an address of its own.
  if (!/^https?:$/.test(URL.parse(endpoint.value)?.protocol ?? ''))
    throw new UsageError(`${endpoint.name} must be an http or https URL, such as http://localhost:4318.`);
  const protocol = setting('PROTOCOL');
  if (protocol && protocol.value !== 'http/protobuf' && protocol.value !== 'http/json') {
    throw new UsageError(
      `${protocol.name} must be http/protobuf or http/json. Set it so, and name the collector's HTTP port, usually 4318.`,
    );
  }

  const { trace } = await import('@opentelemetry/api');
  const { BatchSpanProcessor, TracerProvider } = await import('@opentelemetry/sdk-trace');
  const { defaultResource, detectResources, envDetector, resourceFromAttributes } = await import(
    '@opentelemetry/resources'
  );
  const { OTLPTraceExporter } =
    protocol?.value === 'http/json'
      ? await import('@opentelemetry/exporter-trace-otlp-http')
      : await import('@opentelemetry/exporter-trace-otlp-proto');
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'harness-runtime' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor({ exporter: new OTLPTraceExporter() })],
  });
  trace.setGlobalTracerProvider(provider);
  // A collector that is down loses the last spans, and must not make the server's exit a failure.
  return { shutdown: () => provider.shutdown().catch(() => {}) };
}

function setting(suffix: string): { name: string; value: string } | undefined {
  return [`OTEL_EXPORTER_OTLP_TRACES_${suffix}`, `OTEL_EXPORTER_OTLP_${suffix}`]
    .map((name) => ({ name, value: process.env[name]?.trim() ?? '' }))
    .find(({ value }) => value !== '');
}
