import { type Failure, Refusal } from "../../../../shared/failure.ts";

const FREE_SPACE = "Free some space and try again.";
const CHECK_ACCESS = "Check its permissions, close any program that holds it, and try again.";

// What was staged is gone by the time that anyone reads the message. Its folder is not.
const STAGED_PART = /[\\/]\.staging-[0-9a-f-]{36}.*$/;

const CAUSES: Record<string, { cause: string; hint: string }> = {
  EACCES: { cause: "Permission was denied", hint: CHECK_ACCESS },
  EPERM: { cause: "Permission was denied", hint: CHECK_ACCESS },
  EBUSY: { cause: "Another program is using the file", hint: CHECK_ACCESS },
  EROFS: { cause: "The disk is read-only", hint: "Use a folder that can be written to." },
  ENOSPC: { cause: "The disk is full", hint: FREE_SPACE },
  EDQUOT: { cause: "The disk quota is used up", hint: FREE_SPACE },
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

/** A write that fails on an open file names no path, and a person needs to know which disk. */
export function atPath<Value>(path: string, write: () => Value): Value {
  try {
    return write();
  } catch (error) {
    if (errnoOf(error) !== undefined) {
      (error as NodeJS.ErrnoException).path ??= path;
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
  const { message, path: from, dest } = error as NodeJS.ErrnoException & { dest?: string };
  const known = CAUSES[errno];
  if (known === undefined) {
    return { code: "file-system", message, hint: "Check the file or folder, and try again." };
  }
  const path = STAGED_PART.test(from ?? "") ? (dest ?? from) : from;
  const place = path === undefined ? "" : `: ${path.replace(STAGED_PART, "")}`;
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

/** Gives undefined for what is missing or out of reach. */
export function ifReachable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (errnoOf(error) === undefined) {
      throw error;
    }
    return undefined;
  }
}
