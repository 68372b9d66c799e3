import { createInterface } from 'node:readline/promises';
import type { NewRun } from '../../../shared/api/routes.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { note } from './output.ts';

type Answers = Pick<NewRun, 'existingMemory' | 'allowUnpriced'>;

/** In a terminal, puts a refusal that can be answered to the person, and tries again with the answer. */
export async function answering<T>(attempt: (answers: Answers) => Promise<T>, answers: Answers = {}): Promise<T> {
  try {
    return await attempt(answers);
  } catch (error) {
    const answer = error instanceof UserError && process.stdin.isTTY && (await answerTo(error));
    if (!answer) throw error;
    return answering(attempt, { ...answers, ...answer });
  }
}

async function answerTo({ code, message }: UserError): Promise<Answers | null> {
  if (code === 'other_goal') {
    const typed = await ask(message, '[a]dopt those files, start in a [f]resh folder, or [q]uit? ');
    if (/^a/i.test(typed)) return { existingMemory: 'adopt' };
    if (/^f/i.test(typed)) return { existingMemory: 'fresh' };
  }
  if (code === 'unpriced_budget' && /^y/i.test(await ask(message, 'Go on with only the turn budget? [y/N] '))) {
    return { allowUnpriced: true };
  }
  return null;
}

export function ask(message: string | null, question: string): Promise<string> {
  if (message !== null) note(message);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return terminal
    .question(question)
    .catch(() => '')
    .finally(() => terminal.close());
}
