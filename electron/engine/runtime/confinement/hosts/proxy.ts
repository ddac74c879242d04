import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request,
  type Server,
  type ServerResponse,
} from "node:http";
import { type Duplex, pipeline } from "node:stream";
import { type Destination, hostText, parseHost } from "../../../base/confine/host-names.ts";
import { unreachedLine } from "./refused.ts";
import { type Filter, Forbidden, open, routeTo } from "./route.ts";
import { connectToProxy, credentialsFor, secured } from "./upstream.ts";
import { SILENT_HEADER } from "./variables.ts";

const FOR_ONE_HOP = /^(?:connection|keep-alive|proxy-.*|upgrade|expect)$/;
const USUAL_PORTS: Record<string, number> = { "http:": 80, "https:": 443 };
const MAX_HEADER_SIZE = 128 * 1024;

function ignore(): void {}

function destinationOf(text: string, usualPort?: number): Destination | undefined {
  const { name, port = usualPort } = parseHost(text) ?? {};
  return name === undefined || name.startsWith("*") || !port ? undefined : { name, port };
}

function passedOn(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !FOR_ONE_HOP.test(name)));
}

function failureOf(error: unknown, destination: Destination): [status: number, line: string] {
  if (error instanceof Forbidden) {
    return [403, error.message];
  }
  const { code, message } = error as NodeJS.ErrnoException;
  return [502, unreachedLine(hostText(destination), code ?? message)];
}

/** An HTTP proxy that leads only to the allowed hosts. `report` gets a line for each failure. */
export function createProxy(filter: Filter, report: (line: string) => void): Server {
  async function tunnel(asked: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    client.on("error", ignore);
    const answer = (status: string): string =>
      SILENT_HEADER in asked.headers ? "" : `HTTP/1.1 ${status}\r\n\r\n`;
    const destination = destinationOf(asked.url ?? "");
    if (destination === undefined) {
      client.resume().end(answer("400 Bad Request"));
      return;
    }
    try {
      const far = await open(await routeTo(destination, destination.port === 80, filter));
      client.write(answer("200 Connection established"));
      far.write(head);
      pipeline(client, far, ignore);
      pipeline(far, client, ignore);
    } catch (error) {
      const [status, line] = failureOf(error, destination);
      report(line);
      client.resume().end(answer(`${status} ${line}`));
    }
  }

  async function forward(asked: IncomingMessage, reply: ServerResponse): Promise<void> {
    const url = URL.canParse(asked.url ?? "") ? new URL(asked.url ?? "") : undefined;
    const usualPort = url && USUAL_PORTS[url.protocol];
    const destination = url && usualPort ? destinationOf(url.host, usualPort) : undefined;
    if (url === undefined || destination === undefined) {
      reply.writeHead(400).end();
      return;
    }
    const fail = (error: unknown): void => {
      if (reply.headersSent || reply.destroyed) {
        reply.destroy();
        return;
      }
      const [status, line] = failureOf(error, destination);
      report(line);
      reply.writeHead(status, { "content-type": "text/plain" }).end(`${line}\n`);
    };
    try {
      const isPlain = url.protocol === "http:";
      const route = await routeTo(destination, isPlain, filter);
      // Most proxies give a tunnel to port 443 alone.
      const proxy = isPlain ? route.upstream : undefined;
      const socket = proxy ? connectToProxy(proxy) : await open(route);
      reply.once("close", () => socket.destroy());
      const onward = request({
        method: asked.method,
        path: (proxy ? url.origin : "") + url.pathname + url.search,
        headers: {
          ...passedOn(asked.headers),
          host: url.host,
          ...(proxy && credentialsFor(proxy)),
        },
        maxHeaderSize: MAX_HEADER_SIZE,
        createConnection: () => (isPlain ? socket : secured(socket, destination.name)),
      });
      onward.on("error", fail).on("response", (answer) => {
        // Its framing is chosen anew, for this client's version of HTTP.
        const { "transfer-encoding": _, ...headers } = passedOn(answer.headers);
        reply.writeHead(answer.statusCode || 502, headers).flushHeaders();
        pipeline(answer, reply, ignore);
      });
      asked.pipe(onward);
    } catch (error) {
      fail(error);
    }
  }

  const options = { requestTimeout: 0, maxHeaderSize: MAX_HEADER_SIZE };
  return createServer(options, forward).on("connect", tunnel);
}
