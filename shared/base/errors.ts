import { messagesOf, msg, type Worded, type Words, worded } from './messages.ts';

/** Codes that a client acts on. Any other problem is `bad_input`. */
export type ProblemCode =
  | 'bad_input'
  | 'not_found'
  | 'busy'
  | 'moved'
  | 'untrusted_settings'
  | 'other_goal'
  | 'unpriced_budget'
  | 'changed_by_person'
  | 'attested'
  | 'missing_key'
  | 'storage'
  | 'unauthorized'
  | 'internal';

export interface Problem extends Worded {
  code: ProblemCode;
  /** What went wrong, as a sentence. */
  message: string;
  /** What to do next, as a sentence. */
  fix: string;
}

/** An error whose message can be translated. */
export class WordedError extends Error {
  constructor(readonly words: Words) {
    super(String(words));
  }
}

/** A fault that the person can put right. It is shown without a stack trace. */
export class UserError extends WordedError {
  readonly fix: string;
  /** The fix, as it can be translated. */
  readonly advice: Words;
  readonly code: ProblemCode;

  constructor(message: Words, fix: Words, code: ProblemCode = 'bad_input') {
    super(message);
    this.name = 'UserError';
    this.fix = String(fix);
    this.advice = fix;
    this.code = code;
  }

  /** The error behind a problem that came from another thread or process. */
  static from(problem: Problem): UserError {
    const { message, fix, code } = messagesOf(problem);
    return new UserError(message, fix, code);
  }
}

export function messageOf(error: unknown): Words {
  return error instanceof WordedError ? error.words : error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node or SQLite error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function toProblem(error: unknown): Problem {
  if (error instanceof UserError) return worded({ code: error.code, message: error.words, fix: error.advice });
  return worded({
    code: 'internal',
    message: msg`Throughline hit an unexpected error: ${messageOf(error)}`,
    fix: msg`Try again. If it recurs, set THROUGHLINE_DEBUG=1 to print the stack trace, and report it.`,
  });
}
