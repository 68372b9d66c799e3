import { z } from 'zod';
import { messageOf } from '../../shared/base/errors.ts';
import { failure } from '../providers/http/failures.ts';
import { ModelError } from '../providers/model.ts';

const messageSchema = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.string().nullable(),
  tool_call_id: z.string().optional(),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .optional(),
});

const requestSchema = z.object({
  tools: z.array(z.unknown()).default([]),
  tool_choice: z.unknown().optional(),
  messages: z.array(messageSchema).min(1),
});

export type ChatMessage = z.output<typeof messageSchema>;
export type ChatRequest = z.output<typeof requestSchema>;

export function parseRequest(body: string): ChatRequest {
  try {
    return requestSchema.parse(JSON.parse(body));
  } catch (error) {
    const message = `The offline model was sent no Chat Completions request: ${messageOf(error)}`;
    const fix = 'Start a new run, and report this if it recurs.';
    throw new ModelError(failure({ kind: 'bad_request', message, fix }));
  }
}
