import { preview } from '../../base/format.ts';
import { messagesOf, type Worded, worded } from '../../base/messages.ts';
import type { EventData, RunEvent } from '../../events/events.ts';
import { MAIN_AGENT } from '../../events/sources.ts';
import type { FoldKind } from '../../run/reader/folds.ts';
import type { LogReader } from '../../run/reader/reader.ts';
import { argumentsOf, textOf } from '../../run/tool-calls/arguments.ts';
import { RejectedReplies } from '../../run/tool-calls/rejected-replies.ts';
import { RepeatedReads } from './repeated-reads.ts';
import { type RunTiming, Spans } from './spans.ts';
import type { TracePlace } from './types.ts';

const LABEL_LENGTH = 160;

export interface Landmark extends TracePlace {
  label: string;
}

export interface Miss extends Worded {
  tokens: number;
  usd: number | null;
  /** Its cause. */
  label: string;
}

/** All that a profile needs of a log besides its ledger. */
export interface ProfileFacts {
  prompts: Landmark[];
  subagents: [agent: string, start: Landmark][];
  calledTools: string[];
  misses: [request: number, miss: Miss][];
  rejectedRequests: number[];
  repeatedReads: [call: number, earlierTurn: number][];
  clock: RunTiming;
}

export const FACTS: FoldKind<FactsFold> = { name: 'profile', start: (run) => new FactsFold(run.log) };

class FactsFold {
  private readonly prompts: Landmark[] = [];
  private readonly subagents = new Map<string, Landmark>();
  private readonly calledTools = new Set<string>();
  private readonly misses = new Map<number, Miss>();
  private readonly rejected = new RejectedReplies();
  private readonly spans = new Spans();
  private readonly reads: RepeatedReads;

  constructor(private readonly log: LogReader) {
    this.reads = new RepeatedReads(log);
  }

  see(event: RunEvent): void {
    this.rejected.see(event);
    this.spans.see(event);
    this.reads.see(event);
    switch (event.type) {
      case 'run_started':
        // Another agent's goal is its first message, which has an event of its own.
        if (!event.setup.foreign && event.setup.goal) this.prompts.push(landmark(event, event.setup.goal));
        break;
      case 'user_message':
        if (event.agent === MAIN_AGENT) this.prompts.push(landmark(event, event.text));
        break;
      case 'subagent_started':
        if (!this.subagents.has(event.agent)) this.subagents.set(event.agent, landmark(event, taskOf(this.log, event)));
        break;
      case 'tool_call':
        this.calledTools.add(event.name);
        break;
      case 'model_reply': {
        const { verdict, miss } = event.cache;
        if (verdict !== 'miss' || !miss || event.replaces) break;
        this.misses.set(
          event.request,
          worded({ tokens: miss.tokensLost, usd: miss.usdLost, label: messagesOf(miss).message }),
        );
      }
    }
  }

  read(): ProfileFacts {
    return {
      prompts: [...this.prompts],
      subagents: [...this.subagents],
      calledTools: [...this.calledTools],
      misses: [...this.misses],
      rejectedRequests: [...this.rejected.requests],
      repeatedReads: [...this.reads.earlierTurns],
      clock: this.spans.read(),
    };
  }
}

export function landmark({ seq, turn }: TracePlace, text: string): Landmark {
  return { seq, turn, label: preview(text, LABEL_LENGTH) };
}

/** A subagent's name. Some logs label every subagent with the name of their client. */
export function taskOf(log: LogReader, { call, label }: EventData['subagent_started']): string {
  const starter = call === null ? null : log.get(call);
  return (starter?.type === 'tool_call' && textOf(argumentsOf(starter.arguments).description)) || label;
}
