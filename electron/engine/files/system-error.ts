import { type Failure, Refusal } from "../../../shared/failure.ts";

const CHECK_ACCESS = "Check its permissions, close any program that holds it, and try again.";

const CAUSES: Record<string, { cause: string; hint: string }> = {
  EACCES: { cause: "Permission was denied", hint: CHECK_ACCESS },
  EPERM: { cause: "Permission was denied", hint: CHECK_ACCESS },
  EBUSY: { cause: "Another program is using the file", hint: CHECK_ACCESS },
  EROFS: { cause: "The disk is read-only", hint: "Use a folder that can be written to." },
  ENOSPC: { cause: "The disk is full", hint: "Free some space and try again." },
  EDQUOT: { cause: "The disk quota is used up", hint: "Free some space and try again." },
  ENOENT: { cause: "A file or folder is gone", hint: "Check that it exists, and try again." },
  ENOTDIR: { cause: "A file is in the place of a folder", hint: "Move it away and try again." },
};

export function errnoOf(error: unknown): string | undefined {
  const isSystemError = error instanceof Error && "syscall" in error && "code" in error;
  return isSystemError ? String(error.code) : undefined;
}

/** Runs `read`, and gives undefined where the file or folder does not exist. */
export function ifPresent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (errnoOf(error) === "ENOENT") {
      return undefined;
    }
    throw error;
  }
}

/** Describes a refusal or a fault of the system. Anything else is a bug, and is thrown on. */
export function expectedFailure(error: unknown): Failure {
  if (error instanceof Refusal) {
    return error.toFailure();
  }
  const errno = errnoOf(error);
  if (errno === undefined) {
    throw error;
  }
  const { message, path } = error as NodeJS.ErrnoException;
  const known = CAUSES[errno];
  if (known === undefined) {
    return { code: "file-system", message, hint: "Check the file or folder, and try again." };
  }
  const place = path === undefined ? "" : `: ${path}`;
  return { code: "file-system", message: `${known.cause}${place}.`, hint: known.hint };
}

/** For the outermost edge, where even a bug has to become data. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Refusal || errnoOf(error) !== undefined) {
    return expectedFailure(error);
  }
  return {
    code: "internal",
    message: error instanceof Error ? (error.stack ?? error.message) : String(error),
    hint: "This is a bug in Plugseal. Please report it with this message.",
  };
}
