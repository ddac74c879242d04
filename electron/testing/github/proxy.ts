import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";

export interface LoopbackProxy {
  url: string;
  /** The `host:port` that each CONNECT asked for. */
  tunnels: string[];
  stop(): Promise<void>;
}

/** An HTTP proxy whose tunnels all lead to one loopback server, whatever they ask for. */
export async function startProxy(upstreamUrl: string): Promise<LoopbackProxy> {
  const tunnels: string[] = [];
  const sockets: Duplex[] = [];
  const server = createServer().on("connect", (request, client) => {
    tunnels.push(request.url ?? "");
    const upstream = connect(Number(new URL(upstreamUrl).port), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      client.pipe(upstream).pipe(client);
    });
    sockets.push(client, upstream);
    client.on("error", () => upstream.destroy());
    upstream.on("error", () => client.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    tunnels,
    async stop() {
      for (const socket of sockets) {
        socket.destroy();
      }
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
