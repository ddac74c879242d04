import { readFileSync } from "node:fs";
import { Refusal } from "../../../../shared/failure.ts";
import { textOf } from "../snapshot/text.ts";
import { ifPresent } from "./system-error.ts";

export interface StateFormat {
  /** The newest version that this release reads, and the one that it writes. */
  version: number;
  validate: (value: unknown) => boolean;
}

function damaged(path: string, cause: string): Refusal {
  return new Refusal(
    "state-unreadable",
    `${path} ${cause}. It was left as it is.`,
    "Restore it from a backup, or move it away to start afresh without what it held.",
  );
}

/** What cannot be understood is never guessed at. */
export function parseState<State>(path: string, text: string, format: StateFormat): State {
  let state: { version?: unknown } | null;
  try {
    state = JSON.parse(text);
  } catch {
    throw damaged(path, "is cut short or is not JSON");
  }
  if (typeof state?.version === "number" && state.version > format.version) {
    throw new Refusal(
      "state-too-new",
      `${path} has version ${state.version}, and this Plugseal reads up to ${format.version}.`,
      "Update Plugseal. The file was left as it is.",
    );
  }
  if (!format.validate(state)) {
    throw damaged(path, "does not hold what Plugseal wrote");
  }
  return state as State;
}

/** Undefined when the file does not exist. */
export function readState<State>(path: string, format: StateFormat): State | undefined {
  const bytes = ifPresent(() => readFileSync(path));
  return bytes && parseState<State>(path, textOf(bytes) ?? "", format);
}

/** For a file that is read at every call: it is parsed only when its bytes differ. Do not change the result. */
export function stateReader<State>(format: StateFormat): (path: string) => State | undefined {
  const last = new Map<string, { bytes: Buffer; state: State }>();
  return (path) => {
    const bytes = ifPresent(() => readFileSync(path));
    if (bytes !== undefined && !last.get(path)?.bytes.equals(bytes)) {
      last.set(path, { bytes, state: parseState<State>(path, textOf(bytes) ?? "", format) });
    }
    return bytes && last.get(path)?.state;
  };
}
