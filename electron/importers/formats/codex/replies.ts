import { msg } from '../../../../shared/base/messages.ts';
import type { ReplyBlock } from '../../../../shared/events/conversation.ts';
import type { Usage } from '../../../../shared/events/usage.ts';
import { UNCOUNTED_REPLY } from '../../../../shared/run/projection/missing-calls.ts';
import { asObject } from '../../../platform/json.ts';
import type { ReadContext, Step, StepData } from '../../contract/format.ts';
import { objectIn } from '../common/attempt.ts';
import { contentText } from '../common/content.ts';
import { digest } from '../common/keys.ts';

/** What a call's count tells of it. */
export type CountedReply = {
  key: string;
  usage: Usage;
  model: string | null;
  responseId?: string;
  tier?: string;
  seller?: string;
};

/** A reply whose lines are still arriving. */
interface OpenReply extends Omit<CountedReply, 'key' | 'usage'> {
  /** Set once it has its count. */
  key: string | null;
  usage: Partial<Usage>;
  time: number | null;
  blocks: ReplyBlock[];
  /** Its tool calls, their results, and whatever came among them. */
  following: Step[];
  answered: boolean;
}

export interface RepliesState {
  open: OpenReply | null;
  /** The key of the last reply, which places whatever comes after it. */
  last: string;
  /** Steps placed since then. */
  placed: number;
  /** How the last reply's text ended, by which a compaction's summary is known for that reply. */
  lastWords: string;
  /** Recent tool ids, with how often each was used, since a relay may give every call the same one. */
  toolIds?: [id: string, uses: number][];
}

const LAST_WORDS = 200;
const RECENT_TOOLS = 64;

/**
 * Joins a reply's items to its token count. The count comes after the items in new versions, before them in old ones,
 * and never in the oldest. It names the call, so the items wait for it.
 */
export class CodexReplies {
  constructor(
    private readonly context: Pick<ReadContext, 'step' | 'warn'>,
    private readonly state: RepliesState,
    private readonly family: () => string,
  ) {}

  /** A key for a step without an id, which a fork's replay of that step gets too. */
  place(content: unknown): string {
    return digest(this.family(), this.state.last, this.state.placed++, content);
  }

  addBlock(block: ReplyBlock, model: string | null, time: number | null): void {
    const { open } = this.state;
    if (open?.answered && open.usage.output === undefined) this.close();
    const reply = this.current(model, time);
    reply.blocks.push(block);
    if (block.type !== 'tool_call') return;
    const { id: callId, name, arguments: args } = block;
    const { toolIds = [] } = this.state;
    const others = toolIds.filter(([id]) => id !== callId).slice(-RECENT_TOOLS);
    this.state.toolIds = [...others, [callId, this.usesOf(callId) + 1]];
    reply.following.push({ type: 'tool_call', key: this.toolKey(callId), time, callId, name, arguments: args });
  }

  /** The key of the latest tool call with this id. */
  toolKey(id: string): string {
    const uses = this.usesOf(id);
    return uses > 1 ? `${id} ${uses}` : id;
  }

  private usesOf(callId: string): number {
    return this.state.toolIds?.find(([id]) => id === callId)?.[1] ?? 0;
  }

  get awaitsCount(): boolean {
    return this.state.open?.key === null;
  }

  addCount(counted: CountedReply, time: number | null): void {
    if (this.state.open?.key) this.close();
    const reply = this.current(counted.model, time);
    Object.assign(reply, counted, { model: counted.model ?? reply.model });
    if (reply.blocks.length > 0) this.close();
  }

  /** Adds to a call that may have been given already. */
  amend(key: string, facts: Partial<StepData['model_call']>): void {
    this.addStep({ type: 'model_call', key, model: null, blocks: [], usage: {}, ...facts });
  }

  /** The key of the last reply, if the summary is what it said. */
  authorOf(summary: string): string | undefined {
    const { last, lastWords } = this.state;
    return lastWords && summary.trimEnd().endsWith(lastWords) ? last : undefined;
  }

  /** Keeps a step behind the reply that it follows. */
  addStep(step: Step): void {
    const { open } = this.state;
    if (!open) {
      this.context.step(step);
      return;
    }
    open.following.push(step);
    open.answered ||= step.type === 'tool_result';
  }

  /** The conversation has moved on, so the open reply has all that it will get. */
  close(): void {
    const said = this.state.open?.blocks.at(-1);
    const key = this.write();
    const lastWords = said?.type === 'text' ? said.text.trimEnd().slice(-LAST_WORDS) : '';
    if (key) Object.assign(this.state, { open: null, last: key, placed: 0, lastWords });
  }

  /** Gives what can be given of the open reply. One that still expects its count is not yet a turn. */
  end(expectsCount: boolean): void {
    const { open, last } = this.state;
    if (!open || open.key || !expectsCount) {
      this.write();
      return;
    }
    const text = contentText(open.blocks.filter(({ type }) => type === 'text')) || 'It has no text.';
    const key = digest(this.family(), last, text);
    this.context.step({ type: 'context', key, time: open.time, label: UNCOUNTED_REPLY, text });
    for (const step of open.following) this.context.step(step);
    this.context.warn(msg`The reply here had no token count yet. The totals leave that call out until one follows.`);
  }

  private current(model: string | null, time: number | null): OpenReply {
    this.state.open ??= { key: null, usage: {}, answered: false, model, time, blocks: [], following: [] };
    return this.state.open;
  }

  private write(): string | null {
    const reply = this.state.open;
    if (!reply) return null;
    const { usage, model, time, blocks, responseId, tier, seller } = reply;
    const key = reply.key ?? digest(this.family(), this.state.last, this.state.placed, blocks[0]);
    const [searches, images] = [blocks.filter(isWebSearch).length, blocks.filter(isImage).length];
    const serverTools = { ...(searches && { web_search: searches }), ...(images && { image_generation: images }) };
    const billing = { ...(tier && { serviceTier: tier }), ...((searches || images) && { serverTools }) };
    this.context.step({
      type: 'model_call',
      ...{ key, time, model, usage, blocks: [...blocks] },
      ...(responseId && { responseId }),
      ...(seller && { seller }),
      ...((tier || searches || images) && { billing }),
    });
    for (const step of reply.following) this.context.step(step);
    return key;
  }
}

function isImage(block: ReplyBlock): boolean {
  return block.type === 'other' && block.kind === 'image_generation_call';
}

/** Opening a page, or finding text in one, is not charged for. */
function isWebSearch(block: ReplyBlock): boolean {
  if (block.type !== 'other' || block.kind !== 'web_search_call') return false;
  return (asObject(objectIn(block.json)?.action).type ?? 'search') === 'search';
}
