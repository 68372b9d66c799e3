import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { msg } from '../../../shared/base/messages.ts';
import type { CountTokens } from '../../../shared/base/text/tokenizer.ts';
import { asksLongLifetime } from '../../../shared/cost/request/cache-rules.ts';
import type { Protocol } from '../../../shared/events/models.ts';
import { RUN_HEADER } from '../../../shared/recording/recorders.ts';
import { type Host, keyMask } from '../../host/host.ts';
import type { LiveWriter } from '../../importers/contract/format.ts';
import type { ExactRequest, RunFacts, Step } from '../../importers/contract/steps.ts';
import { toolOutput } from '../../importers/formats/codex/outputs.ts';
import { bytesOf, type Captured } from '../../platform/http-body.ts';
import { asText } from '../../platform/json.ts';
import { maskStrings } from '../../platform/key-mask.ts';
import { SETUP } from '../../providers/body.ts';
import { parseLoosely } from '../../providers/http/exchange.ts';
import { namesOf } from '../../providers/pricing/listing.ts';
import { QuietRuns } from '../listening/quiet-runs.ts';
import type { RecorderCounts } from '../listening/tally.ts';
import { ClientCalls, heardIn } from './client-calls.ts';
import { Conversations } from './conversations.ts';
import { type ModelPath, modelAt, sellerAt } from './endpoints.ts';
import { factsOf } from './facts.ts';
import type { ExchangeOutcome } from './forward.ts';
import { readAnswer } from './read-answer.ts';
import { splitRequest } from './request-body.ts';
import { keptHeaders, keptUrl, SeenSecrets } from './secrets.ts';
import { Spawns } from './spawns.ts';

/** A model call that has passed through, and ended. */
export interface PassedCall {
  endpoint: ModelPath;
  url: URL;
  headers: IncomingHttpHeaders;
  startedAt: number;
  endedAt: number;
  passage: ExchangeOutcome;
  sent: Promise<Captured>;
  received: Promise<Captured>;
}

/** No call says that it is the last, so a run is over after this long without one. A later call takes it up again. */
const SILENCE_MS = { afterAnswer: 20_000, duringTools: 10 * 60_000 };
/** An attachment is long, and is not read as text. */
const DATA_URL = /data:[\w/+.-]+;base64,[\w+/=]+/g;
const LONGEST_NAME = 200;

/** Turns passed calls into runs, one at a time and in the order that they ended. */
export class CallLog {
  private readonly conversations: Conversations;
  private readonly clients = new ClientCalls();
  private readonly spawns = new Spawns();
  private readonly secrets = new SeenSecrets();
  private readonly quiet: QuietRuns;
  private queue = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly writer: LiveWriter,
    private readonly tally: RecorderCounts,
    countTokens: CountTokens,
  ) {
    this.quiet = new QuietRuns(writer, tally);
    this.conversations = new Conversations(host.store, (text) => countTokens(text.replace(DATA_URL, '')));
  }

  /** A call has come, and is on its way to the upstream. */
  began(headers: IncomingHttpHeaders): void {
    this.clients.notice(headers);
  }

  add(call: PassedCall): void {
    this.queue = this.queue
      .then(() => this.record(call))
      .catch((error: unknown) => this.tally.failed(msg`A call went through, but could not be recorded.`, error));
  }

  async close(): Promise<void> {
    await this.queue;
    this.quiet.close();
  }

  private async record({ endpoint, url, headers, startedAt, endedAt, passage, ...copies }: PassedCall): Promise<void> {
    const key = this.secrets.learn(headers, url);
    const [sent, received] = await Promise.all([copies.sent, copies.received]);
    if (sent.fault || received.fault) throw sent.fault ?? received.fault;
    const maskConfigured = keyMask(this.host);
    const mask = (text: string): string => this.secrets.mask(maskConfigured(text));

    const body = splitRequest(mask(bytesOf(sent).toString()), this.clients.userTextReader(headers));
    const asked = asText(parseLoosely(body.members.get('model') ?? 'null'));
    // OpenAI may have another model answer, and bills for that one.
    const answering = asText(passage.reply?.headers['openai-model']);
    const isRerouted = answering && !namesOf(answering).includes(namesOf(asked ?? '').at(-1) ?? '');
    const spec = maskStrings(modelAt(endpoint, isRerouted ? answering : asked), mask);
    const lifetime = asksLongLifetime(body.segments) ? 'long' : 'short';
    const answer = maskStrings(await readAnswer({ spec, key }, passage, received, lifetime), mask);

    const name = mask(String(headers[RUN_HEADER] ?? '')).slice(0, LONGEST_NAME) || undefined;
    const client = this.clients.of(headers, body);
    const { source, session, purpose = 'turn', label, wire } = client ?? {};
    const conversation = this.conversations.of(body, name, client);
    const hearing = { key: randomUUID(), time: startedAt, isAnswered: 'reply' in answer, wire };
    const { steps, sources } = conversation.hear(heardIn(body, purpose), hearing);
    const segments = body.segments.map(({ origin, text }) => {
      return { origin, text, source: origin === 'system' || origin === 'tools' ? SETUP : null };
    });
    const request: ExactRequest = {
      ...maskStrings({ url: keptUrl(url), headers: keptHeaders(headers) }, mask),
      segments: conversation.meter.measure(segments),
      sources: body.segments.map(({ of }) => (of && sources.get(of)) ?? null),
    };

    // Recording a client must not change what its calls cost, so behind a gateway they are priced as its log's are.
    const model = client && !sellerAt(endpoint) ? spec.id : spec;
    const call = { key: hearing.key, time: startedAt, model, request };
    if ('failure' in answer) {
      const lane = purpose === 'side' && { agent: `side ${call.key}` };
      steps.push({ type: 'model_error', ...call, ...lane, failure: answer.failure });
    } else {
      const { native, warnings, said, ...reply } = answer.reply;
      const timing = {
        firstTokenMs: answer.firstTokenAt && answer.firstTokenAt - startedAt,
        durationMs: endedAt - startedAt,
      };
      steps.push({ type: 'model_call', ...call, ...reply, ...timing, ...(purpose !== 'turn' && { purpose, label }) });
      if (purpose === 'turn') steps.push(...conversation.answered(hearing, reply.blocks, endedAt));
      if (reply.usage.input === null || reply.usage.output === null) this.noteNoCounts(spec.protocol);
    }
    if (!session && purpose === 'turn')
      this.conversations.remember(conversation, body, 'reply' in answer ? answer.reply : null);
    else if (!session && 'reply' in answer) this.conversations.rememberAside(conversation, answer.reply);

    const agent = purpose === 'side' ? undefined : client?.agent;
    const own = steps.map((step) => ({
      ...step,
      ...(agent && { agent }),
      ...(source === 'codex' && step.type === 'tool_result' && toolOutput(step.text)),
    }));
    const facts: RunFacts = {
      key: conversation.key,
      source: session ? source : undefined,
      harness: request.headers['user-agent'],
      ...(purpose === 'turn' && !agent && factsOf(body, wire)),
    };
    this.write(facts, session ? [...this.spawns.links(session, own), ...own] : own, name);
  }

  private noteNoCounts(protocol: Protocol): void {
    const fix =
      protocol === 'chat'
        ? msg`Have the agent send stream_options: { include_usage: true }. The proxy adds nothing to a call.`
        : msg`Check that the upstream gives its counts, and gives them as numbers.`;
    this.tally.fault(msg`A reply had no token counts, so its cost is unknown.`, fix);
  }

  private write(facts: RunFacts, steps: Step[], name?: string): void {
    const { key } = facts;
    const id = this.writer.write(facts, steps);
    this.tally.arrived++;
    if (id) this.tally.wroteTo(id);
    const run = id && name ? this.host.store.run(id) : null;
    if (name && run?.digest().title === null) run.rename(name);

    this.quiet.releaseAfter(key, SILENCE_MS[this.conversations.awaitsTools(key) ? 'duringTools' : 'afterAnswer']);
  }
}
