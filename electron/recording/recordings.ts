import type { RecorderStatus, RecordingStatus } from '../../shared/api/recording.ts';
import { UserError } from '../../shared/base/errors.ts';
import { msg } from '../../shared/base/messages.ts';
import type { ForeignOrigin } from '../../shared/events/sources.ts';
import { DEFAULT_PORTS, type RecorderKind } from '../../shared/recording/recorders.ts';
import { type Host, keyMask } from '../host/host.ts';
import type { LiveWriter } from '../importers/contract/format.ts';
import { maskStrings } from '../platform/key-mask.ts';
import type { ClientSessionOptions } from './client-sessions.ts';
import type { Recorder } from './listening/listener.ts';
import { RecorderCounts, type RecordingObserver } from './listening/tally.ts';

interface Started {
  recorder: Recorder;
  writer: LiveWriter;
  tally: RecorderCounts;
  stopped: Promise<void> | null;
}

type LoadPlanWatcher = () => Promise<ClientSessionOptions['watchPlans']>;

const ORIGINS: Record<RecorderKind, ForeignOrigin> = {
  proxy: { source: 'proxy', notRecorded: [] },
  receiver: { source: 'otel', notRecorded: ['request'] },
};

/** One process's proxy and receiver. Both are off, and their code is not loaded, until the person starts one. */
export class Recordings {
  private readonly started: Partial<Record<RecorderKind, Started>> = {};
  private readonly starting = new Set<RecorderKind>();

  constructor(
    private readonly host: Host,
    private readonly loadPlanWatcher: LoadPlanWatcher,
  ) {}

  startProxy(upstream: string, port = DEFAULT_PORTS.proxy, observer: RecordingObserver = {}): Promise<RecorderStatus> {
    return this.start('proxy', observer, async (writer, tally) =>
      (await import('./proxy/proxy.ts')).startProxy({ upstream, port, host: this.host, writer, tally }),
    );
  }

  startReceiver(port = DEFAULT_PORTS.receiver, observer: RecordingObserver = {}): Promise<RecorderStatus> {
    return this.start('receiver', observer, async (writer, tally) =>
      (await import('./receiver/receiver.ts')).startReceiver(port, writer, tally),
    );
  }

  async stop(kind: RecorderKind): Promise<void> {
    const started = this.started[kind];
    if (!started) return;
    started.stopped ??= started.recorder.close().finally(() => started.writer.close());
    await started.stopped;
  }

  status(): RecordingStatus {
    const { proxy, receiver } = this.started;
    return { proxy: proxy ? statusOf(proxy) : null, receiver: receiver ? statusOf(receiver) : null };
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.stop('proxy'), this.stop('receiver')]);
  }

  private async start(
    kind: RecorderKind,
    observer: RecordingObserver,
    open: (writer: LiveWriter, tally: RecorderCounts) => Promise<Recorder>,
  ): Promise<RecorderStatus> {
    if (this.starting.has(kind) || this.started[kind]?.stopped === null) {
      throw new UserError(
        kind === 'proxy' ? msg`The proxy is already on.` : msg`The receiver is already on.`,
        msg`Stop it first.`,
        'busy',
      );
    }
    this.starting.add(kind);
    try {
      const { openLiveWriter } = await import('../importers/live-writer.ts');
      const { withClientSessions } = await import('./client-sessions.ts');
      const live = openLiveWriter(this.host.store, ORIGINS[kind]);
      const writer = withClientSessions(kind === 'receiver' ? hidingKeys(live, this.host) : live, this.host, {
        watchPlans: await this.loadPlanWatcher(),
        addsRecitations: kind === 'receiver',
      });
      const tally = new RecorderCounts(observer);
      const started = { recorder: await open(writer, tally), writer, tally, stopped: null };
      this.started[kind] = started;
      return statusOf(started);
    } finally {
      this.starting.delete(kind);
    }
  }
}

function statusOf({ recorder: { address, upstream }, tally, stopped }: Started): RecorderStatus {
  return { listening: stopped === null, address, upstream, ...tally.status() };
}

/** A span may quote a key that Throughline knows, as where a tool printed its environment. */
function hidingKeys(writer: LiveWriter, host: Host): LiveWriter {
  return {
    ...writer,
    write(facts, steps) {
      const mask = keyMask(host);
      return writer.write({ ...maskStrings(facts, mask), key: facts.key }, maskStrings(steps, mask));
    },
  };
}
