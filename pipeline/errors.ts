/** A failure that the person can act on. Its message names the cause and what to do; no stack is shown. */
export class UserError extends Error {
  override readonly name: string = 'UserError';
}

/** What was asked for is not in the archive. */
export class NotFoundError extends UserError {
  override readonly name: string = 'NotFoundError';
}

/** Work on a session threw `cause` before anything was written, so the archive can go on without that session. */
export class SessionFault extends Error {
  override readonly name: string = 'SessionFault';

  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }

  /** `work` must write nothing. */
  static around<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw new SessionFault(error);
    }
  }
}

/** The code of an operating-system error, such as `ENOENT`; undefined for any other error. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'errno' in error && 'code' in error && typeof error.code === 'string'
    ? error.code
    : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
