import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { unescape as decoded } from "node:querystring";
import { connect as connectSecurely } from "node:tls";
import { covers, type Destination, hostText, parseHost } from "../../../base/confine/host-names.ts";
import { isAmong } from "./addresses.ts";

export type Variables = Record<string, string | undefined>;

function setting(env: Variables, name: string): string | undefined {
  return env[name.toLowerCase()] || env[name] || undefined;
}

function isExempt(destination: Destination, env: Variables): boolean {
  const entries = (setting(env, "NO_PROXY") ?? "").split(/[\s,]+/);
  const isListed = (entry: string): boolean => {
    const host = parseHost(entry.replace(/^\*?\./, ""));
    const below = host && { ...host, name: `*.${host.name}` };
    return entry === "*" || [host, below].some((each) => each && covers(each, destination));
  };
  const { name } = destination;
  const isInRange = isIP(name) !== 0 && isAmong(name, [...entries, "127.0.0.0/8", "::1"]);
  return name === "localhost" || isInRange || entries.some(isListed);
}

/** The user's own proxy for this destination, if there is one. */
export function upstreamFor(
  destination: Destination,
  isPlain: boolean,
  env: Variables,
): URL | undefined {
  const given = setting(env, isPlain ? "HTTP_PROXY" : "HTTPS_PROXY") ?? setting(env, "ALL_PROXY");
  if (given === undefined || isExempt(destination, env)) {
    return undefined;
  }
  const address = given.includes("://") ? given : `http://${given}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new Error("your proxy setting is not an http or https URL");
  }
  return new URL(address);
}

export function credentialsFor({ username, password }: URL): Record<string, string> {
  const pair = Buffer.from(`${decoded(username)}:${decoded(password)}`).toString("base64");
  return username + password === "" ? {} : { "proxy-authorization": `Basic ${pair}` };
}

export function secured(socket: Socket, name: string): Socket {
  return connectSecurely({ socket, host: name, servername: isIP(name) ? undefined : name });
}

export function connectToProxy({ protocol, hostname, port }: URL): Socket {
  const name = hostname.replace(/^\[|\]$/g, "");
  return protocol === "https:"
    ? secured(connect(Number(port || 443), name), name)
    : connect(Number(port || 80), name);
}

export async function tunnelThrough(proxy: URL, destination: Destination): Promise<Socket> {
  const path = hostText(destination);
  const asking = request({
    method: "CONNECT",
    path,
    headers: { host: path, ...credentialsFor(proxy) },
    createConnection: () => connectToProxy(proxy),
  });
  const answer = await once(asking.end(), "connect");
  const [{ statusCode }, socket, head] = answer as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`your proxy answered ${statusCode}`);
  }
  socket.unshift(head);
  return socket;
}
