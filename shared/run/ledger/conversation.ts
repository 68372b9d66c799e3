import { tokensIn } from '../../cost/request/request-meter.ts';
import { apportion, type ContextEntry, type Sized, SizedContext } from './context.ts';
import { ITEM_LABELS } from './labels.ts';
import { type ContextPart, type EventPlace, partOf } from './parts.ts';
import { clearTo, type Rewind, rewindTo, shrinkTo } from './shrink.ts';

/** What the provider counted of the last reply. */
export interface Written {
  /** Includes reasoning. Null where it is missing, or known to be too low. */
  output: number | null;
  reasoning: number | null;
  /** Whether the reply had reasoning, however little of it the log holds. */
  reasoned: boolean;
}

/** What a log says was done to the history, without saying how much of it went. */
export type Edit = 'cleared' | Rewind;

/** Clients wrap and annotate what they log, so text may take this much more room than its own tokens. */
const MOST = { times: 2.5, more: 100 };
/** The same for the text that opens a context, where most is usually left out. */
const MOST_OPENING = { partial: 1.1, whole: 1.3, more: 30 };
/** Text takes at least this share of its estimate. */
const LEAST = 0.6;
/** An item that is this much of a measured stretch is itself measured: a poor guess at the rest hardly moves it. */
const BULK = 0.8;
/** The first guess at the tokenizer counts for as much as this many measured tokens. */
const PRIOR_WEIGHT = 500;

/** One agent's context from call to call, sized by the growth of the provider's count. */
export class SizedConversation {
  context: SizedContext;
  /** What has come since the last call. */
  waiting: ContextPart[] = [];
  written: Written | null = null;
  edit: Edit | null = null;
  /** Until the next call, the conversation that a compaction ended. */
  compacted: SizedConversation | null = null;
  /** How many entries open every context of this agent: its system prompt and tools, logged or not. */
  private fixed = 0;
  private measured = { tokens: 0, weight: 0 };
  /** Above zero where the counts say that each recitation takes the place of the last. */
  private recitationsLeave = 0;
  /** The `seq` from which the last compaction kept everything. */
  private keeps = Number.POSITIVE_INFINITY;
  /** Of the last call. */
  private model = '';

  constructor(private readonly all: ContextEntry[]) {
    this.context = new SizedContext(all);
  }

  /** A way back to how it is now, which costs nothing until it is taken. */
  saved(): () => SizedConversation {
    const [state, last, waiting] = [{ ...this }, this.context.last, [...this.waiting]];
    return () =>
      Object.assign(new SizedConversation(this.all), state, {
        context: new SizedContext(this.all, last),
        waiting: [...waiting],
      });
  }

  /** A copy that goes its own way from here. */
  branch(): SizedConversation {
    return this.saved()();
  }

  edited(edit: Edit): void {
    this.edit = edit;
    if (edit === 'cleared') return;
    this.waiting = this.waiting.filter(({ origin }) => origin === 'system' || origin === 'tools');
    this.written = null;
  }

  /** What came from the event `keeps` on stays too. */
  compact(summary: ContextPart, keepsPrompts: boolean, keeps = Number.POSITIVE_INFINITY): void {
    this.compacted = Object.assign(this.branch(), { compacted: null });
    const stays = ({ origin }: ContextPart): boolean =>
      origin === 'system' || origin === 'tools' || (keepsPrompts && origin === 'person');
    const isKept = (part: ContextPart): boolean => part.seq >= keeps && part.origin !== 'summary' && !stays(part);
    this.context.drop(this.fixed, ({ part }) => !stays(part) && !isKept(part));
    this.waiting = [...this.waiting.filter(stays), summary, ...this.waiting.filter(isKept)];
    this.keeps = keeps;
    this.written = null;
  }

  /** Takes in what is waiting, so that the context has the `prompt` tokens that the provider counted, if it did. */
  grow(prompt: number | null, call: EventPlace, model: string): void {
    const prior = /claude/i.test(model) ? 1.2 : 1;
    const scale = (this.measured.tokens + prior * PRIOR_WEIGHT) / (this.measured.weight + PRIOR_WEIGHT);
    const opening = this.context.last === null;
    if (prompt === null) this.guess(this.waiting, scale);
    else if (opening || this.compacted) this.open(prompt, call, scale);
    else this.extend(prompt, call, scale, prior, this.model !== '' && model !== this.model);
    if (this.compacted) this.leadWithSummary();
    this.model = model;
    this.called(opening);
  }

  /** After a call, whether `grow` or its exact request gave its context. */
  called(opening: boolean): void {
    const { entries } = this.context;
    if (opening) this.fixed = 0;
    while (opening && ['unlogged', 'tools', 'system'].includes(entries[this.fixed]?.part.origin ?? '')) this.fixed++;
    this.fixed = Math.min(this.fixed, entries.length);
    Object.assign(this, { waiting: [], written: null, edit: null, compacted: null });
  }

  /** A summary is sized after the messages that were kept, and stands before them. */
  private leadWithSummary(): void {
    const { context } = this;
    const first = context.entries.findIndex(({ part }, at) => at >= this.fixed && part.seq >= this.keeps);
    if (first === -1) return;
    const place = ({ part }: Sized): number => Number(part.origin !== 'summary');
    for (const entry of context.cut(first).sort((a, b) => place(a) - place(b))) context.add(entry);
  }

  private guess(parts: readonly ContextPart[], scale: number): void {
    for (const part of parts) this.context.add({ part, tokens: Math.round(part.weight * scale), estimated: true });
  }

  /** The first call, or the first after a compaction. */
  private open(prompt: number, call: EventPlace, scale: number): void {
    const { context, waiting } = this;
    const expected = Math.round(weightOf(waiting) * scale);
    if (prompt - context.tokens < expected * LEAST) shrinkTo(context, Math.max(0, prompt - expected), this.fixed);
    const room = prompt - context.tokens;
    const isWhole = ['system', 'tools'].every((origin) => waiting.some((part) => part.origin === origin));
    if (
      room <= expected * (isWhole ? MOST_OPENING.whole : MOST_OPENING.partial) + MOST_OPENING.more &&
      waiting.length > 0
    ) {
      for (const sized of share(room, waiting)) context.add(sized);
      return;
    }
    const label = context.last ? ITEM_LABELS.unloggedRestored : ITEM_LABELS.unloggedStart;
    const unlogged = { part: partOf('unlogged', label, call, 0), tokens: room - expected, estimated: expected > 0 };
    const logged = guessed(waiting, expected);
    for (const sized of context.last ? [...logged, unlogged] : [unlogged, ...logged]) context.add(sized);
  }

  private extend(prompt: number, call: EventPlace, scale: number, prior: number, isNewModel: boolean): void {
    const { context } = this;
    const rest = this.waiting.filter((part) => !isModels(part));
    const expected = Math.round(weightOf(rest) * scale);
    let reply = sizeReply(this.waiting.filter(isModels), this.written, scale);
    const spare = (): number => prompt - context.tokens - tokensIn(reply) - expected;
    if (this.edit === 'cleared') clearTo(context, context.tokens + spare());
    else if (this.edit) rewindTo(context, context.tokens + spare(), this.fixed, this.edit);
    else this.dropRecitation(rest, spare() + expected - weightOf(rest) * prior);

    // Reasoning is not always sent back, and most providers drop it all at the next prompt.
    const slack = expected * (1 - LEAST);
    const thought = tokensIn(reply.filter(isReasoning));
    if (spare() < -Math.max(slack, thought / 2)) reply = reply.filter((sized) => !isReasoning(sized));
    if (spare() < -Math.max(slack, context.tokensOf('reasoning') / 2)) context.dropAll('reasoning');

    const sized = this.edit ? null : this.split(prompt - context.tokens, reply, rest, scale, call, isNewModel);
    if (sized) for (const each of sized) context.add(each);
    else this.fitGuesses(prompt, [...reply, ...guessed(rest, expected)], call);
  }

  /** Null where the growth is too little for what was added. */
  private split(
    growth: number,
    reply: Sized[],
    rest: ContextPart[],
    scale: number,
    call: EventPlace,
    isNewModel: boolean,
  ): Sized[] | null {
    const counted = reply.every(({ estimated, part }) => !estimated || part.origin === 'reasoning');
    const fits = counted && growth - tokensIn(reply) >= weightOf(rest) * scale * LEAST;
    const fixed = fits ? reply : [];
    const pool = fits ? rest : [...reply.map(({ part }) => part), ...rest];
    const weights = [...(fits ? [] : reply.map(({ tokens }) => tokens)), ...rest.map(({ weight }) => weight * scale)];
    const [room, expected] = [growth - tokensIn(fixed), Math.round(weights.reduce((sum, each) => sum + each, 0))];
    if (room < expected * LEAST) return null;
    const frames = pool.length || Number(fixed.length > 0) / 4;
    if (room > expected * MOST.times + frames * MOST.more || (pool.length === 0 && fixed.length === 0)) {
      const logged = share(expected, pool, weights).map((each) => ({ ...each, estimated: true }));
      const media = logged.filter(({ part }) => part.hasMedia);
      for (const [at, more] of apportion(
        room - expected,
        media.map(() => 1),
      ).entries()) {
        const each = media[at] as Sized;
        each.tokens += more;
        each.estimated = each.tokens < room * BULK;
      }
      if (media.length > 0) return [...fixed, ...logged];
      const part = isNewModel ? partOf('unlogged', ITEM_LABELS.unloggedModel, call, 0) : unexplained(rest, call);
      return [...fixed, ...logged, { part, tokens: room - expected, estimated: expected > 0 }];
    }
    // With nothing else to have grown, the little that is over is the reply's own frame.
    if (pool.length === 0) return rescaled(fixed, growth);
    this.measured = { tokens: this.measured.tokens + room, weight: this.measured.weight + expected / scale };
    return [...fixed, ...share(room, pool, weights)];
  }

  /** What was added keeps its estimate, and the history makes room for it. */
  private fitGuesses(prompt: number, guesses: Sized[], call: EventPlace): void {
    const { context } = this;
    const opening = context.entries[this.fixed - 1]?.end ?? 0;
    const added = Math.min(tokensIn(guesses), prompt > opening ? prompt - opening : prompt);
    shrinkTo(context, prompt - added, this.fixed);
    for (const each of rescaled(guesses, added)) context.add({ ...each, estimated: true });
    const part = partOf('unlogged', ITEM_LABELS.unloggedGrowth, call, 0);
    context.add({ part, tokens: prompt - context.tokens, estimated: true });
  }

  /** Some providers let a reminder expire. Each step is evidence, and counts for more the less else it added. */
  private dropRecitation(rest: ContextPart[], spare: number): void {
    const last = this.context.last;
    if (last?.part.origin !== 'recitation') return;
    const doubt = 0.15 * weightOf(rest) + 40;
    const evidence = (spare ** 2 - (spare + last.tokens) ** 2) / doubt ** 2;
    this.recitationsLeave += Math.max(-1, Math.min(1, evidence / 4));
    if (this.recitationsLeave > 0) this.context.dropAll('recitation');
  }
}

/** Growth that came with one tool's results is that tool's doing: a hook's output, or schemas that it loaded. */
function unexplained(added: readonly ContextPart[], call: EventPlace): ContextPart {
  const part = partOf('unlogged', ITEM_LABELS.unloggedGrowth, call, 0);
  const loader = added.find(({ tool }) => tool === 'ToolSearch');
  if (loader)
    return { ...part, label: ITEM_LABELS.unloggedSchemas, turn: loader.turn, row: loader.row, tool: loader.tool };
  const [first, ...others] = added.filter(({ origin }) => origin !== 'injected' && origin !== 'recitation');
  if (!first?.tool || others.some(({ tool }) => tool !== first.tool)) return part;
  return { ...part, turn: first.turn, row: first.row, tool: first.tool };
}

/** By the output count, where that is enough for what the reply says. Clients often log it before the reply ends. */
function sizeReply(parts: ContextPart[], written: Written | null, scale: number): Sized[] {
  const [thoughts, visible] = [parts.filter((part) => part.origin === 'reasoning'), parts.filter(isVisible)];
  const { output = null, reasoning = null, reasoned = false } = written ?? {};
  const expected = Math.round(weightOf(visible) * scale);
  if (output === null || output - (reasoning ?? 0) < weightOf(visible) * 0.7) {
    return [...guessed(thoughts, reasoning ?? Math.round(weightOf(thoughts) * scale)), ...guessed(visible, expected)];
  }
  const hidden = weightOf(thoughts) === 0 ? Math.max(0, output - expected) : null;
  const split = hidden ?? Math.round((output * weightOf(thoughts)) / (weightOf(parts) || 1));
  const thought = reasoning ?? (reasoned ? split : 0);
  return [
    ...share(thought, thoughts).map((sized) => ({ ...sized, estimated: reasoning === null })),
    ...share(output - thought, visible).map((sized) => ({ ...sized, estimated: false })),
  ];
}

function share(tokens: number, parts: readonly ContextPart[], weights = parts.map(({ weight }) => weight)): Sized[] {
  const sizes = apportion(tokens, weights);
  return parts.map((part, at) => ({ part, tokens: sizes[at] ?? 0, estimated: (sizes[at] ?? 0) < tokens * BULK }));
}

function guessed(parts: readonly ContextPart[], tokens: number): Sized[] {
  return share(tokens, parts).map((sized) => ({ ...sized, estimated: true }));
}

function rescaled(sized: readonly Sized[], tokens: number): Sized[] {
  const sizes = apportion(
    tokens,
    sized.map((each) => each.tokens),
  );
  return sized.map((each, at) => ({ ...each, tokens: sizes[at] ?? 0 }));
}

function isModels(part: ContextPart): boolean {
  return part.origin === 'reasoning' || isVisible(part);
}

function isVisible({ origin }: ContextPart): boolean {
  return origin === 'reply' || origin === 'tool_call';
}

function isReasoning({ part }: Sized): boolean {
  return part.origin === 'reasoning';
}

function weightOf(parts: readonly ContextPart[]): number {
  return parts.reduce((sum, { weight }) => sum + weight, 0);
}
