import { Gauge, Histogram, Registry } from 'prom-client';

export const METRICS_CONTENT_TYPE: string = Registry.PROMETHEUS_CONTENT_TYPE;

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5];

/** A gauge as it stands at one moment. */
export interface Reading {
  readonly name: string;
  readonly help: string;
  readonly samples: readonly { readonly labels?: Record<string, string>; readonly value: number }[];
}

/** What one process measures as it works. All else is read only when someone asks. */
export class Metrics {
  readonly #registry = new Registry();

  readonly requests: Histogram<'method' | 'route' | 'status'> = new Histogram({
    name: 'kith_http_request_duration_seconds',
    help: 'Requests that this node has answered, and how long they took.',
    labelNames: ['method', 'route', 'status'],
    buckets: SECONDS,
    registers: [this.#registry],
  });

  readonly appends: Histogram = new Histogram({
    name: 'kith_append_duration_seconds',
    help: 'Appends to the log by this node, and how long they took.',
    buckets: SECONDS,
    registers: [this.#registry],
  });

  readonly sockets: Gauge<'hub'> = new Gauge({
    name: 'kith_sockets',
    help: 'Connections to the hubs of this node.',
    labelNames: ['hub'],
    registers: [this.#registry],
  });

  /** In Prometheus's text format. */
  report(readings: readonly Reading[]): Promise<string> {
    const all = Registry.merge([this.#registry]);
    for (const { name, help, samples } of readings) {
      const labelNames = Object.keys(samples[0]?.labels ?? {});
      const gauge = new Gauge({ name, help, labelNames, registers: samples.length > 0 ? [all] : [] });
      for (const { labels = {}, value } of samples) gauge.set(labels, value);
    }
    return all.metrics();
  }
}
