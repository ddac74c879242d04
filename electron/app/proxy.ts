import { session } from "electron";

const SCHEMES: Record<string, string> = { PROXY: "http", HTTPS: "https", SOCKS5: "socks5" };

/** Chromium knows the system's settings, PAC scripts included, and answers in their syntax. */
export async function systemProxy(url: string): Promise<string | undefined> {
  const [first = ""] = (await session.defaultSession.resolveProxy(url)).split(";");
  const [kind = "", address] = first.trim().split(" ");
  return address === undefined ? undefined : `${SCHEMES[kind] ?? kind.toLowerCase()}://${address}`;
}
