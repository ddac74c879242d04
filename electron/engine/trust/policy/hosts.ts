import { isIP } from "node:net";

/** Undefined for what is not a URL with a host. */
export function hostOf(url: string): string | undefined {
  const host = URL.canParse(url) ? new URL(url).hostname.toLowerCase() : "";
  return host.replace(/\.$/, "") || undefined;
}

/** A listed name covers its subdomains. An address has none. */
export function coversHost(listed: string[], host: string): boolean {
  const isName = isIP(host) === 0;
  return listed.some((each) => host === each || (isName && host.endsWith(`.${each}`)));
}
