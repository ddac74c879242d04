import { unescape as decoded } from "node:querystring";
import { INHERITED, PROXIES } from "../../base/process/inherited-names.ts";

/** How this machine reaches the network and the screen. A server that is started by hand has these. */
export function inheritedVariables(): Record<string, string> {
  const set = INHERITED.flatMap((name): [string, string][] => {
    const value = process.env[name];
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(set);
}

/** A proxy's address may hold a password, which is redacted like a credential. */
export function proxyPasswords(): string[] {
  return PROXIES.flatMap((name) => {
    const written = /^(?:\w+:\/\/)?[^:/]*:(.+)@/.exec(process.env[name] ?? "")?.[1];
    return written === undefined ? [] : [written, decoded(written)];
  });
}
