import {
  Client,
  deserializeMessage,
  ProtocolError,
  SdkHttpError,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import packageJson from "../../../../package.json" with { type: "json" };
import type { Caller } from "./caller.ts";
import type { Supervisor } from "./supervisor.ts";

const BAD_REQUEST = 400;

/** A link is given these, so that a process can start before the SDK has loaded. */
export interface Framing {
  read: typeof deserializeMessage;
  write: typeof serializeMessage;
}

/** The way to one server: its process, or its address. */
export interface Link {
  /** A new one for each attempt at a handshake. Closing it leaves the server running. */
  transport(framing: Framing): Transport;
  close(): Promise<void>;
}

async function connect(
  link: Link,
  mode: "legacy" | "auto",
  supervisor: Supervisor,
  caller: Caller,
): Promise<Client> {
  const client = new Client(
    { name: "plugseal", version: packageJson.version },
    { versionNegotiation: { mode }, capabilities: caller.capabilities, logger: {} },
  );
  caller.answerFor(client);
  client.setNotificationHandler("notifications/message", ({ params: { data } }) => {
    const text = typeof data === "string" ? data : JSON.stringify(data);
    supervisor.log.add(text.replace(/[\r\n]/g, " "));
  });
  const transport = link.transport({ read: deserializeMessage, write: serializeMessage });
  supervisor.assertRunning();
  supervisor.ended.addEventListener("abort", () => transport.close());
  await client.connect(transport);
  return client;
}

/**
 * Opens in the old protocol generation, and in the new one if that is turned down. The other way
 * round would take two starts, since some old servers exit on a request that they do not know.
 */
export async function shakeHands(
  link: Link,
  supervisor: Supervisor,
  caller: Caller,
): Promise<Client> {
  try {
    return await connect(link, "legacy", supervisor, caller);
  } catch (error) {
    const isRejected = error instanceof SdkHttpError && error.status === BAD_REQUEST;
    if (error instanceof ProtocolError || isRejected) {
      return connect(link, "auto", supervisor, caller);
    }
    throw error;
  }
}
