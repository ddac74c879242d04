import { lstatSync } from "node:fs";
import type { CodeAccess } from "../../../../shared/access.ts";
import { blank, type Word } from "../../../../shared/hint.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { isUnreached, lastRefused } from "./hosts/refused.ts";

export interface Cause {
  /** Completes "It is confined, and". */
  text: string;
  /** The options of `approve` that would remove it. */
  words: Word[];
}

const READ_ONLY = /EROFS|read-only file system/i;
const DENIED = /EACCES|EPERM|EBUSY|permission denied|operation not permitted|resource busy/i;
/** A service says "permission denied" too, but with no such code and of no file. */
const OF_A_FILE =
  /\bE(?:ACCES|PERM|BUSY)\b|errno|os error|(?:^|[\s'"`‘])[.~]*[\w.-]*\/\S|^\S+: .+: /i;
const MISSING = /ENOENT|no such file|cannot find module|does not exist|not found/i;
const LOGIN =
  /(?:locate|load|find)(?: \w+){0,2} credentials|auth login|permission denied \(publickey|host key verification failed/i;
const OFFLINE =
  /ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED|fetch failed|network is unreachable|name resolution|could(?: not|n't) (?:resolve|connect)|connection refused|name or service not known/i;
const SESSION =
  /docker\.sock|podman\.sock|docker daemon|open display|X server|\bD-?Bus|secret service|SSH_AUTH_SOCK|authentication agent/i;
const PATH = /(?<=['"`‘])\/[^'"`’\n]+|(?<=^|[\s(=]|file:\/\/)\/[^\s'"`:,)]+/g;
/** Never hidden. A program's own path begins many an error. */
const SYSTEM = /^\/(?:usr|bin|sbin|lib\w*)\//;
const LENGTH = 4000;

const UNCHANGEABLE: Cause = {
  text: "seems to need a path that it may not change",
  words: ["--allow-write", blank("path")],
};

/** A file that is there, though the code was told that it is not. */
function missesHiddenFile(line: string): boolean {
  const paths = MISSING.test(line) ? (line.match(PATH) ?? []) : [];
  const needed = paths.findLast((path) => !SYSTEM.test(path));
  return needed !== undefined && !needed.includes("\0") && !!ifReachable(() => lstatSync(needed));
}

function refusedHost(output: string): Cause | undefined {
  const { host, address } = lastRefused(output) ?? {};
  if (address !== undefined) {
    const text = `${host} leads to the private address ${address}, which you have not named`;
    return { text, words: ["--allow-host", blank("address")] };
  }
  return host === undefined
    ? undefined
    : { text: `may not reach ${host}`, words: ["--allow-host", blank("host")] };
}

/**
 * Whether what confined code said points at its confinement, the surest signs first. The path or
 * host in the step is left blank, so that the code cannot choose what the user is told to open.
 */
export function likelyCause(said: string, { network, hosts }: CodeAccess): Cause | undefined {
  const output = said.slice(-LENGTH);
  const lines = output.split("\n");
  if (READ_ONLY.test(output)) {
    return UNCHANGEABLE;
  }
  const refused = hosts && refusedHost(output);
  if (refused) {
    return refused;
  }
  if (SESSION.test(output)) {
    const text = "cannot reach Docker, the display, the SSH agent or the keyring";
    return { text, words: ["--unconfined"] };
  }
  if (LOGIN.test(output)) {
    return { text: "cannot read your keys and logins", words: ["--allow-read", blank("path")] };
  }
  if (lines.some((line) => DENIED.test(line) && OF_A_FILE.test(line))) {
    return UNCHANGEABLE;
  }
  if (lines.some(missesHiddenFile)) {
    const text = "seems to need a path that is hidden from it";
    return { text, words: ["--allow-read", blank("path")] };
  }
  if (network || !OFFLINE.test(output) || isUnreached(output)) {
    return undefined;
  }
  const text = hosts
    ? "reaches its hosts only through a proxy, which it seems to ignore"
    : "has no network";
  return { text, words: ["--network"] };
}
