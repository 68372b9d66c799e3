import type { CountTokens } from '../../../shared/base/text/tokenizer.ts';
import { tokensIn } from '../../../shared/cost/request/request-meter.ts';
import type { ModelReply } from '../../../shared/events/conversation.ts';
import type { ModelSpec } from '../../../shared/events/models.ts';
import type { MeasuredSegment } from '../../../shared/events/request.ts';
import { UNKNOWN_USAGE } from '../../../shared/events/usage.ts';
import { SimulatedCache } from '../../engine/replay/simulated-cache.ts';
import { failure } from '../../providers/http/failures.ts';
import { ModelError } from '../../providers/model.ts';
import type { ScriptedTurn } from './scene.ts';

export function scriptedCallId(turn: number, index: number): string {
  return `call_${turn}_${index}`;
}

/** Turns the steps of a script into replies, with the token counts that a simulated cache gives. */
export class ScriptedModel {
  private readonly cache: SimulatedCache;

  constructor(
    model: ModelSpec,
    private readonly countTokens: CountTokens,
  ) {
    this.cache = new SimulatedCache(model);
  }

  answer(step: ScriptedTurn, turn: number, segments: readonly MeasuredSegment[]): ModelReply {
    if (step.fails) {
      throw new ModelError(failure({ message: 'A scripted failure.', fix: 'None is needed.', ...step.fails }));
    }
    const { calls = [], text = calls.length > 0 ? '' : 'Done.' } = step;
    const prompt = tokensIn(segments);
    const cacheRead = this.cache.serve(segments, 0, 1);
    const cacheWrite = this.cache.stores(prompt) ? prompt - cacheRead : 0;
    const output = this.countTokens(text + calls.map((call) => call.name + call.arguments).join(''));
    const simulated = { input: prompt - cacheRead - cacheWrite, cacheRead, cacheWrite, output };
    return {
      blocks: [
        ...(text ? [{ type: 'text' as const, text }] : []),
        ...calls.map((call, index) => ({ type: 'tool_call' as const, id: scriptedCallId(turn, index), ...call })),
      ],
      stop: step.stop ?? (calls.length > 0 ? 'tool_calls' : 'end'),
      usage: { ...UNKNOWN_USAGE, ...(step.usage ?? simulated) },
      reportedUsd: step.reportedUsd ?? null,
      ...{ native: null, responseId: null, providerCacheMiss: null, warnings: [] },
    };
  }
}
