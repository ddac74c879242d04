import { isIP, isIPv4, isIPv6 } from "node:net";

/** A name in its ASCII form, `*.` and a name, or an address. With no port, it means every port. */
export interface Host {
  name: string;
  port?: number;
}

export type Destination = Required<Host>;

const HOST_AND_PORT = /^(\*\.)?(\[[\da-f:.]+\]|[^\s:@/\\?#*%[\]]+)(?::(\d{1,5}))?$/i;
const LABELS = /^[\w-]{1,63}(?:\.[\w-]{1,63})*$/;
const MAX_NAME_LENGTH = 253;
const MAX_PORT = 65535;

/** As DNS compares it: in lower case and ASCII, and with no dot at the end. */
function plainName(written: string): string | undefined {
  if (!URL.canParse(`http://${written}`)) {
    return undefined;
  }
  const name = new URL(`http://${written}`).hostname.replace(/^\[|\]$|\.$/g, "");
  if (isIPv4(name)) {
    // A URL takes `8080` and `010.1` for addresses, which nobody means.
    return name === written ? name : undefined;
  }
  return isIPv6(name) || (LABELS.test(name) && name.length <= MAX_NAME_LENGTH) ? name : undefined;
}

/** Reads `name`, `*.name` or an address, each with an optional port. */
export function parseHost(text: string): Host | undefined {
  const [, wildcard = "", written, digits] =
    HOST_AND_PORT.exec(isIPv6(text) ? `[${text}]` : text) ?? [];
  const name = written && plainName(written);
  const port = digits === undefined ? undefined : Number(digits);
  if (!name || (wildcard && isIP(name)) || port === 0 || (port ?? 0) > MAX_PORT) {
    return undefined;
  }
  return { name: wildcard + name, port };
}

export function hostText({ name, port }: Host): string {
  return (isIPv6(name) ? `[${name}]` : name) + (port === undefined ? "" : `:${port}`);
}

export function covers({ name, port }: Host, destination: Destination): boolean {
  const isNamed = name.startsWith("*.")
    ? destination.name.endsWith(name.slice(1))
    : destination.name === name;
  return isNamed && (port === undefined || port === destination.port);
}
