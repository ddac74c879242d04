import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { Refusal } from "../../../../shared/failure.ts";
import { errnoOf } from "../../base/files/system-error.ts";

const PATH = "/callback";
const PAGE_HEADERS = {
  "content-type": "text/plain; charset=utf-8",
  "cache-control": "no-store",
  connection: "close",
};

/** Where the browser comes back to, on this computer alone. */
export interface Callback {
  url: string;
  /** Only a request that repeats this is taken for the answer. */
  state: string;
  answer: Promise<URLSearchParams>;
  close(): void;
}

async function listen(listener: RequestListener, port: number, host: string): Promise<Server> {
  const server = createServer(listener);
  await once(server.listen(port, host), "listening");
  return server;
}

function portTaken(port: number): Refusal {
  return new Refusal(
    "busy",
    `The sign-in has to come back to port ${port}, which is in use or closed to you.`,
    "End the other sign-in or program that uses it, and try again.",
  );
}

/** With port 0, the system picks one. */
export async function openCallback(wanted: number): Promise<Callback> {
  const state = randomBytes(32).toString("base64url");
  let settle: (answer: URLSearchParams) => void;
  const answer = new Promise<URLSearchParams>((resolve) => {
    settle = resolve;
  });
  const listener: RequestListener = (request, response) => {
    const [path, ...query] = (request.url ?? "").split("?");
    const params = new URLSearchParams(query.join("?"));
    if (path !== PATH || params.get("state") !== state) {
      response.writeHead(400, PAGE_HEADERS).end("This is not the sign-in that Plugseal awaits.\n");
      return;
    }
    const outcome = params.has("code") ? "Plugseal has the answer." : "You are not signed in.";
    response.once("close", () => settle(params));
    response.writeHead(200, PAGE_HEADERS).end(`${outcome} Close this tab, and go back to it.\n`);
  };
  const first = await listen(listener, wanted, "127.0.0.1").catch(() => {
    throw portTaken(wanted);
  });
  const { port } = first.address() as AddressInfo;
  // Registered clients name "localhost", which a browser may look up as either address.
  const second = await listen(listener, port, "::1").catch((error: unknown) => {
    if (errnoOf(error) === "EADDRINUSE") {
      first.close();
      throw portTaken(port);
    }
  });
  function close(): void {
    for (const server of second ? [first, second] : [first]) {
      server.close();
      server.closeAllConnections();
    }
  }
  return { url: `http://localhost:${port}${PATH}`, state, answer, close };
}
