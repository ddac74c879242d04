import type { CodeAccess } from "../../../../shared/access.ts";
import type { Command } from "../process/tree.ts";
import { nameClauses } from "./seatbelt-names.ts";
import type { NamePatterns, Rule, View } from "./view.ts";

/** The last rule that matches decides. */
const BASE = [
  "(version 1)",
  "(allow default)",
  "(deny file-write* appleevent-send lsopen job-creation)",
  '(allow file-write* (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))',
  '(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))',
  "(deny signal)",
  "(allow signal (target same-sandbox))",
  "(deny network-outbound)",
];
const NETWORK = [
  '(allow network-outbound (remote ip "*:*"))',
  '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
];

const OFFLINE = ['(deny network-inbound (local ip "*:*"))'];
/** The proxy sets this parameter, once it has a port. */
const PROXY = ['(allow network-outbound (remote tcp (param "PROXY")))'];

/** Paths are parameters, so that none is ever read as part of the profile. */
function clausesOf({ mode }: Rule, index: number): string[] {
  const place = `(subpath (param "P${index}"))`;
  if (mode === "write") {
    return [`(allow file-read-data file-write* network-outbound ${place})`];
  }
  const reading = mode === "read" ? "allow" : "deny";
  return [`(${reading} file-read-data ${place})`, `(deny file-write* network-outbound ${place})`];
}

/** The command, run by Seatbelt, which can close a folder but not put another in its place. */
export function underSeatbelt(
  program: string,
  { command, args, cwd, env }: Command,
  view: View,
  { network, hosts }: Pick<CodeAccess, "network" | "hosts">,
  patterns?: NamePatterns,
): Command {
  const names = patterns && nameClauses(view.guarded, patterns);
  const rules = view.rules();
  const profile = [
    ...BASE,
    ...(network ? NETWORK : OFFLINE),
    ...(hosts ? PROXY : []),
    ...rules.flatMap(clausesOf),
    ...(names?.clauses ?? []),
  ];
  const parameters = rules.flatMap(({ path }, index) => ["-D", `P${index}=${path}`]);
  return {
    command: program,
    args: [
      "-p",
      profile.join("\n"),
      ...parameters,
      ...(names?.parameters ?? []),
      "--",
      command,
      ...args,
    ],
    cwd,
    env,
  };
}
