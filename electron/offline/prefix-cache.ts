import type { CountTokens } from '../../shared/base/text/tokenizer.ts';
import { tokensIn } from '../../shared/cost/request/request-meter.ts';
import type { ChatMessage, ChatRequest } from './request.ts';

const MINIMUM_TOKENS = 1024;
const LIFETIME_MS = 5 * 60_000;
const RECITATION = '\n<task_plan';

interface Block {
  text: string;
  tokens: number;
}

/** A simulated prompt cache with one entry: the previous request, up to its final recitation. */
export class PrefixCache {
  private stored: Block[] = [];
  private storedAt = 0;

  constructor(private readonly countTokens: CountTokens) {}

  serve(request: ChatRequest, now: number): { input: number; cacheRead: number; cacheWrite: number } {
    const texts = [JSON.stringify(request.tools), ...request.messages.flatMap(blocksOf)];
    const blocks = texts.map((text, index) => {
      const known = this.stored[index];
      return known?.text === text ? known : { text, tokens: this.countTokens(text) };
    });
    const prefix = texts.at(-1)?.startsWith(RECITATION) ? blocks.slice(0, -1) : blocks;
    const changed = prefix.findIndex((block, index) => block !== this.stored[index]);
    const shared = now - this.storedAt > LIFETIME_MS ? 0 : tokensIn(changed === -1 ? prefix : prefix.slice(0, changed));
    this.stored = prefix;
    this.storedAt = now;

    const cached = atLeastMinimum(tokensIn(prefix));
    const cacheRead = atLeastMinimum(shared);
    return { input: tokensIn(blocks) - cached, cacheRead, cacheWrite: cached - cacheRead };
  }
}

/** A recitation is a block of its own, though it travels inside a message. */
function blocksOf({ role, content, tool_calls = [] }: ChatMessage): string[] {
  const calls = tool_calls.map((call) => `\n${call.function.name}${call.function.arguments}`);
  const text = `${role}\n${content ?? ''}${calls.join('')}`;
  const at = text.lastIndexOf(RECITATION);
  return at === -1 ? [text] : [text.slice(0, at), text.slice(at)];
}

function atLeastMinimum(tokens: number): number {
  return tokens < MINIMUM_TOKENS ? 0 : tokens;
}
