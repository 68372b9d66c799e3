import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { UserError } from '../../shared/base/errors.ts';
import { preview } from '../../shared/base/format.ts';
import { msg } from '../../shared/base/messages.ts';
import { VERSION } from '../platform/app-files.ts';
import { asArray, asObject, asText, type JsonObject } from '../platform/json.ts';
import { CLIENTS, type ClientCommand, startPiped } from './clients.ts';

export interface CodexHook {
  key: string;
  command?: string;
  source: string;
  enabled: boolean;
  currentHash: string;
  trustStatus: string;
}

export interface CodexView {
  hooks: CodexHook[];
  /** All its layers of settings, merged. */
  config: JsonObject;
  usesChatGpt: boolean;
}

/** Asks Codex's app server what a launch in `cwd` would load. */
export async function askCodex(call: ClientCommand): Promise<CodexView> {
  const { cwd } = call;
  const answers = await callCodex(call, { 'hooks/list': { cwds: [cwd] }, 'config/read': { cwd }, 'account/read': {} });
  const result = (method: 'hooks/list' | 'config/read'): JsonObject => {
    const answer = answers[method];
    if (answer.result) return answer.result;
    throw new UserError(
      msg`Codex could not list its hooks and settings: ${preview(answer.failure, 400)}`,
      msg`Correct its settings, or update it. Nothing was changed.`,
    );
  };
  return {
    config: asObject(result('config/read').config),
    hooks: asArray(asObject(asArray(result('hooks/list').data)[0]).hooks) as CodexHook[],
    usesChatGpt: asObject(answers['account/read'].result?.account).type === 'chatgpt',
  };
}

/** For a Codex that lists fewer of our hooks than it was given. */
export function lacksEvents(): UserError {
  return new UserError(
    msg`This Codex is too old: it lacks a hook event that Throughline needs.`,
    msg`Run "${CLIENTS.codex.update}", then try again.`,
  );
}

type Answer = { result: JsonObject; failure?: undefined } | { result?: undefined; failure: string };

/** Starts the app server, calls each method with its parameters, and ends it. The call's `args` set its configuration. */
export async function callCodex<Method extends string>(
  call: ClientCommand,
  questions: Record<Method, object>,
): Promise<Record<Method, Answer>> {
  const server = startPiped({ ...call, args: [...call.args, 'app-server'] });
  const complaint = text(server.stderr);
  // A server that has gone says why on its standard error.
  for (const source of [server, server.stdin]) source.on('error', () => {});
  const send = (message: object): boolean => server.stdin.write(`${JSON.stringify(message)}\n`);
  const methods = Object.keys(questions) as Method[];
  const replies = new Map<unknown, JsonObject>();

  const clientInfo = { name: 'throughline', version: VERSION };
  send({ id: 0, method: 'initialize', params: { clientInfo, capabilities: { experimentalApi: true } } });
  for await (const line of createInterface({ input: server.stdout })) {
    const reply = line.startsWith('{') ? asObject(JSON.parse(line)) : {};
    if (reply.id === 0 && !reply.method) {
      send({ method: 'initialized' });
      for (const method of methods) send({ id: method, method, params: questions[method] });
    } else if (methods.includes(reply.id as Method)) replies.set(reply.id, reply);
    if (replies.size === methods.length) server.stdin.end();
  }

  const lastWords =
    stripVTControlCharacters(await complaint)
      .trim()
      .split('\n')
      .at(-1) ?? '';
  const answerTo = (method: Method): Answer => {
    const { result, error } = replies.get(method) ?? {};
    return result ? { result: asObject(result) } : { failure: asText(asObject(error).message) ?? lastWords };
  };
  return Object.fromEntries(methods.map((method) => [method, answerTo(method)])) as Record<Method, Answer>;
}
