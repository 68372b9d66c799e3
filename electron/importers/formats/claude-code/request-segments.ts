import type { MeasuredSegment, Origin } from '../../../../shared/events/request.ts';
import { findHookText, isHookText } from '../../../../shared/plan/hook-text.ts';
import { asArray, asObject, asText, type JsonObject, jsonText } from '../../../platform/json.ts';
import { SETUP } from '../../../providers/body.ts';
import type { StepName } from '../../contract/steps.ts';
import { blocksIn } from '../common/content.ts';
import { nameOfFile } from './content.ts';

/** Joined, the texts are JSON. A part keeps its text while the cache's breakpoints move around it. */
export interface Segments {
  segments: MeasuredSegment[];
  sources: (StepName | null)[];
}

/** The steps that the parts of a message came from. */
export interface Sources {
  ofText(text: string): StepName | null;
  ofTool(type: 'tool_call' | 'tool_result', id: string): StepName;
  reply: StepName | null;
}

/** The value of `cache_control`, by the place of the block that has it. */
export type CacheMarkers = ReadonlyMap<number, unknown>;

const REMINDER = /(<system-reminder>.*?(?:<\/system-reminder>|$))/s;
/** About the most that the provider counts for one image. */
const TOKENS_AN_IMAGE = 1500;

export function syntax(text: string): MeasuredSegment {
  return { origin: 'syntax', source: null, text, tokens: 0 };
}

export function parameterSegments(parameters: JsonObject): MeasuredSegment[] {
  return Object.entries(parameters).flatMap(([name, value]): MeasuredSegment[] => [
    { origin: 'parameter', source: null, text: `${jsonText(name)}:${jsonText(value)}`, tokens: 0 },
    syntax(','),
  ]);
}

export function setupSegments(
  { system, tools }: JsonObject,
  marks: Record<'system' | 'tools', CacheMarkers>,
): MeasuredSegment[] {
  const out = new Writer({ ofText: () => null, ofTool: (type, key) => ({ type, key }), reply: null });
  if (Array.isArray(tools)) {
    const marked = tools.map((tool, at) =>
      marks.tools.has(at) ? { ...asObject(tool), cache_control: marks.tools.get(at) } : tool,
    );
    // A deferred tool is sent, but not read until a search finds it.
    const read = jsonText(tools.filter((tool) => !asObject(tool).defer_loading));
    out.syntax('"tools":');
    out.part('tools', jsonText(marked), null, read.length / 4);
    out.syntax(',');
  }
  if (system !== undefined) {
    out.syntax('"system":');
    out.blocks(blocksIn(system), 'system', null, marks.system);
    out.syntax(',');
  }
  return out.segments.map((segment) => (segment.tokens > 0 ? { ...segment, source: SETUP } : segment));
}

export function messageSegments(
  message: JsonObject,
  sources: Sources,
  separator: string,
  marks?: CacheMarkers,
): Segments {
  const { content, ...fields } = message;
  const out = new Writer(sources);
  const blocks = blocksIn(content);
  const origin = message.role === 'system' ? 'notice' : 'message';
  const only = blocks.length === 1 && origin === 'notice' && !marks ? asText(asObject(blocks[0]).text) : undefined;
  out.syntax(separator + jsonText({ ...fields, content: 0 }).slice(0, -2));
  // The client sends a system message as a plain string, unless it holds a breakpoint.
  if (only === undefined) out.blocks(blocks, origin, message.role === 'assistant' ? sources.reply : undefined, marks);
  else out.text(only, origin);
  out.syntax('}');
  return { segments: out.segments, sources: out.sources };
}

class Writer implements Segments {
  readonly segments: MeasuredSegment[] = [];
  readonly sources: (StepName | null)[] = [];

  constructor(private readonly from: Sources) {}

  syntax(text: string): void {
    const last = this.segments.at(-1);
    if (last?.origin === 'syntax') last.text += text;
    else this.part('syntax', text, null, 0);
  }

  part(origin: Origin, text: string, source: StepName | null, tokens = text.length / 4): void {
    this.segments.push({ origin, source: null, text, tokens: Math.ceil(tokens) });
    this.sources.push(source);
  }

  /** Without `source`, each text's is looked up. */
  blocks(blocks: unknown[], origin: Origin, source?: StepName | null, marks?: CacheMarkers): void {
    this.syntax('[');
    for (const [at, block] of blocks.entries()) {
      if (at > 0) this.syntax(',');
      this.block(asObject(block), origin, source);
      if (marks?.has(at)) this.part('marker', `,"cache_control":${jsonText(marks.get(at))}`, null, 0);
      this.syntax('}');
    }
    this.syntax(']');
  }

  /** The client folds its reminders and a hook's text into other texts. Each becomes a part of its own. */
  text(text: string, origin: Origin, source?: StepName | null): void {
    const isFolded = origin !== 'system' && source?.type !== 'model_call';
    if (!isFolded || !(text.includes('<system-reminder>') || isHookText(text))) {
      this.part(origin, jsonText(text), source === undefined ? this.from.ofText(text) : source);
      return;
    }
    let open = '"';
    const piece = (said: string, kind: Origin, from: StepName | null): void => {
      if (said === '') return;
      const json = open + jsonText(said).slice(1, -1);
      open = '';
      if (said.trim() === '') this.syntax(json);
      else this.part(kind, json, from);
    };
    for (const [at, stretch] of text.split(REMINDER).entries()) {
      const kind = at % 2 === 1 ? 'notice' : origin;
      const from =
        kind === 'notice' || source === undefined
          ? (this.from.ofText(stretch) ?? source ?? this.from.ofText(text))
          : source;
      // A file or a command's output may quote the hook.
      if (kind !== 'notice' || !isHookText(stretch)) piece(stretch, kind, from);
      else if (at % 2 === 1) piece(stretch, 'recitation', from);
      else for (const [said, part] of aroundHookText(stretch)) piece(said, part, this.from.ofText(said));
    }
    this.syntax('"');
  }

  /** Leaves the closing brace to the caller, since a breakpoint may come before it. */
  private block(block: JsonObject, origin: Origin, source?: StepName | null): void {
    const { type, text, content } = block;
    const file = nameOfFile(block.source);
    const opened = (fields: JsonObject): string => jsonText(fields).slice(0, -1);
    if (file) {
      const named = opened({ ...block, source: { ...asObject(block.source), data: file } });
      this.part(origin, named, source ?? null, TOKENS_AN_IMAGE);
    } else if (type === 'text' && typeof text === 'string') {
      const { text: _, ...fields } = block;
      this.syntax(`${opened(fields)},"text":`);
      this.text(text, origin, source);
    } else if (type === 'tool_result' && content !== undefined) {
      const { content: _, ...fields } = block;
      const result = this.from.ofTool('tool_result', String(block.tool_use_id));
      this.syntax(`${opened(fields)},"content":`);
      if (typeof content === 'string') this.text(content, 'tool_result', result);
      else this.blocks(asArray(content), 'tool_result', result);
    } else if (type === 'tool_use') {
      this.part('tool_call', opened(block), this.from.ofTool('tool_call', String(block.id)));
    } else {
      this.part(String(type).endsWith('thinking') ? 'reasoning' : origin, opened(block), source ?? null);
    }
  }
}

function aroundHookText(text: string): [string, Origin][] {
  const parts: [string, Origin][] = [];
  let rest = text;
  for (let found = findHookText(rest); found; found = findHookText(rest)) {
    // The words that name the hook go with its text.
    const line = rest.lastIndexOf('\n', found.from) + 1;
    parts.push([rest.slice(0, line), 'notice'], [rest.slice(line, found.to), 'recitation']);
    rest = rest.slice(found.to);
  }
  return [...parts, [rest, 'notice']];
}
