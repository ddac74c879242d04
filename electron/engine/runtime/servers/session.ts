import { SdkHttpError } from "@modelcontextprotocol/client";
import type { Approved, Server } from "../../trust/approved.ts";
import { failForStatus } from "./call.ts";
import { type Abilities, Caller } from "./caller.ts";
import { type Link, shakeHands } from "./handshake.ts";
import { Offer } from "./offer.ts";
import { type Requests, requestsTo } from "./requests.ts";
import type { Supervisor } from "./supervisor.ts";

export interface Session {
  offer: Offer;
  requests: Requests;
}

interface Options {
  /** The project's. */
  root: string;
  abilities?: Partial<Abilities>;
  onToolsChanged?(): void;
}

/** Shakes hands with a server that is running or in reach, and reads its first lists. */
export async function openSession(
  server: Approved<Server>,
  link: Link,
  supervisor: Supervisor,
  { root, abilities = {}, onToolsChanged }: Options,
): Promise<Session> {
  try {
    const caller = new Caller(root, abilities, supervisor.redactor);
    const client = await shakeHands(link, supervisor, caller);
    const offer = new Offer(server, client, supervisor);
    await offer.open(onToolsChanged);
    return { offer, requests: requestsTo(server, { client, offer, caller, supervisor }) };
  } catch (error) {
    if (error instanceof SdkHttpError) {
      failForStatus(error, supervisor);
    }
    throw error;
  }
}
