import { hostText, parseHost } from "../../../base/confine/host-names.ts";

const LINE = /Plugseal refused a connection to (\S+?)(?: at the private address (\S+))?\.$/gm;
const UNREACHED = "Plugseal could not reach";

export interface Refused {
  host: string;
  /** Set where the name was allowed, and its address was not. */
  address?: string;
}

/** What the proxy adds to the code's error output. */
export function refusalLine({ host, address }: Refused): string {
  const where = address === undefined ? "" : ` at the private address ${address}`;
  return `Plugseal refused a connection to ${host}${where}.`;
}

/** For a host that is allowed. */
export function unreachedLine(host: string, reason: string): string {
  return `${UNREACHED} ${host}: ${reason}.`;
}

export function isUnreached(output: string): boolean {
  return output.includes(UNREACHED);
}

function checked(text: string = ""): string | undefined {
  const host = parseHost(text);
  return host && !host.name.startsWith("*") ? hostText(host) : undefined;
}

/** The code can write such a line too, so nothing but a host is taken from it. */
export function lastRefused(output: string): Refused | undefined {
  const [, written, address] = [...output.matchAll(LINE)].at(-1) ?? [];
  const host = checked(written);
  return host === undefined ? undefined : { host, address: checked(address) };
}

/** A program's own error, such as "fetch failed", seldom names the host. */
export function withRefusals(said: string, logged: string[]): string {
  return [said, ...logged.filter((line) => line.match(LINE))].join("\n");
}
