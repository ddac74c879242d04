import type { Progress } from "../../shared/discovery.ts";
import { type Access, newAccess } from "../engine/api/access.ts";
import type { Context } from "../engine/api/decide.ts";
import { type GlobalOptions, usage, workspaceOf } from "./invocation.ts";

export interface NetworkOptions extends GlobalOptions {
  githubTokenEnv?: string;
}

export interface SourceOptions extends NetworkOptions {
  ref?: string;
  entry?: string;
  sourceId?: string;
  strict?: boolean;
}

const CLEAR_LINE = "\r\u001b[K";

/** Returns to the start of the line, so that whatever is printed next replaces it. */
function showProgress({ done, total }: Progress): void {
  const underWay = done !== undefined && done !== total;
  process.stderr.write(underWay ? `${CLEAR_LINE}Downloading ${done} of ${total}\r` : CLEAR_LINE);
}

/** The flag names a variable, because a token in an argument would show in the process list. */
function tokenFrom(variable: string): string {
  const token = process.env[variable];
  if (token === undefined) {
    const hint = "Give the variable's name, not the token: --github-token-env GITHUB_TOKEN";
    throw usage("The variable that --github-token-env names is not set.", hint);
  }
  return token;
}

export function accessOf({ githubTokenEnv, json }: NetworkOptions): Access {
  return newAccess({
    gitHubToken: githubTokenEnv === undefined ? undefined : tokenFrom(githubTokenEnv),
    onProgress: process.stderr.isTTY && !json ? showProgress : undefined,
  });
}

export function contextOf(options: NetworkOptions, onlyReads: boolean = false): Context {
  return { workspace: workspaceOf(options), access: accessOf(options), onlyReads };
}

/** The flags that chose what was read, for a command to paste. */
export function sourceFlags({ ref, entry, sourceId, githubTokenEnv }: SourceOptions): string[] {
  const flags = {
    "--ref": ref,
    "--entry": entry,
    "--source-id": sourceId,
    "--github-token-env": githubTokenEnv,
  };
  return Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, value] : []));
}
