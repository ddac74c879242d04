import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
} from "@modelcontextprotocol/client";
import { Refusal } from "../../../../shared/failure.ts";
import { type Need, noteNeed, readNeed, type ServerPlace } from "../../state/sign-in-needs.ts";
import type { Server } from "../../trust/approved.ts";
import { placeOf, signInNeeded, signInStamp } from "../../trust/sign-in.ts";
import type { Supervisor } from "../servers/supervisor.ts";
import type { Network } from "./oauth-fetch.ts";
import { readSession, type Session, secretsOf } from "./session.ts";

const UNAUTHORIZED = 401;
const FORBIDDEN = 403;
const LONGEST_SCOPE = 4096;

function hasExpired({ tokens }: Session): boolean {
  return tokens.refresh !== undefined && Date.now() >= (tokens.expiresAt ?? Infinity);
}

/**
 * Puts the user's token on one connection's requests, and renews it. It never opens a browser:
 * where only the user can help, it ends the connection and says so.
 */
export class Bearer {
  readonly #server: Server;
  readonly #place: ServerPlace;
  readonly #url: URL;
  readonly #network: Network;
  readonly #supervisor: Supervisor;
  /** Of the sign-in that the connection began under. */
  readonly #stamp: string | undefined;
  #session: Session | undefined;
  #refreshing: Promise<unknown> = Promise.resolve();
  #hasStarted = false;

  constructor(server: Server, url: URL, network: Network, supervisor: Supervisor) {
    this.#server = server;
    this.#place = placeOf(server);
    this.#url = url;
    this.#network = network;
    this.#supervisor = supervisor;
    this.#stamp = signInStamp(server);
  }

  around(send: FetchLike): FetchLike {
    return (url: string | URL, init: RequestInit = {}): Promise<Response> =>
      this.#fetch(send, new URL(url), init).catch((error: unknown) => {
        if (error instanceof Refusal) {
          this.#supervisor.refuse(error);
        }
        throw error;
      });
  }

  /** To leave in the middle of a refresh would lose the only token that still works. */
  async settled(): Promise<void> {
    await this.#refreshing;
  }

  async #fetch(send: FetchLike, url: URL, init: RequestInit): Promise<Response> {
    const sendWith = (session: Session | undefined): Promise<Response> => {
      const headers = new Headers(init.headers);
      if (session !== undefined && url.origin === this.#url.origin) {
        headers.set("authorization", `Bearer ${session.tokens.access}`);
      }
      return send(url, { ...init, headers });
    };
    if (init.method === "DELETE") {
      return sendWith(this.#session);
    }
    const saved = this.#use(await readSession(this.#place, this.#url, this.#session));
    const session = saved && hasExpired(saved) ? await this.#refresh(saved) : saved;
    let reply = await sendWith(session);
    // Streamable HTTP works without the stream that GET opens.
    const isNeeded = init.method === "POST" || this.#server.contribution.transport.type === "sse";
    if (reply.status === UNAUTHORIZED && session !== undefined && session === saved) {
      const renewed = await this.#refresh(session);
      if (renewed !== undefined) {
        await reply.body?.cancel();
        reply = await sendWith(renewed);
      }
    }
    if (isNeeded) {
      await this.#judge(reply, saved !== undefined);
    }
    return reply;
  }

  #use(session: Session | undefined): Session | undefined {
    if (session !== undefined && session !== this.#session) {
      // An answer to a request with the last token may still be on its way.
      const both = this.#session === undefined ? [session] : [this.#session, session];
      this.#supervisor.redactor.setTokens(both.flatMap(secretsOf));
      this.#session = session;
    }
    return session;
  }

  async #refresh(stale: Session): Promise<Session | undefined> {
    const { refresh } = await import("./refresh.ts");
    this.#supervisor.assertRunning();
    const renewing = refresh(this.#server, stale, this.#network);
    this.#refreshing = Promise.allSettled([this.#refreshing, renewing]);
    return this.#use(await renewing);
  }

  #whyTurnedDown(reply: Response, isSignedIn: boolean): Need["why"] | undefined {
    if (reply.status === FORBIDDEN) {
      const isNarrow = extractWWWAuthenticateParams(reply).error === "insufficient_scope";
      return isNarrow ? "too-narrow" : undefined;
    }
    if (reply.status !== UNAUTHORIZED) {
      return undefined;
    }
    if (isSignedIn) {
      return "expired";
    }
    // A server that was sent a key, and names no way to sign in, has turned down the key.
    const { transport, credentials } = this.#server.contribution;
    const sendsKey =
      transport.type !== "stdio" &&
      credentials.some(({ name }) => JSON.stringify(transport.headers).includes(name));
    return sendsKey && !reply.headers.has("www-authenticate") ? undefined : "missing";
  }

  async #judge(reply: Response, isSignedIn: boolean): Promise<void> {
    const why = this.#whyTurnedDown(reply, isSignedIn);
    const isCurrent = (): boolean => signInStamp(this.#server) === this.#stamp;
    if (why === undefined) {
      if (reply.ok && !this.#hasStarted) {
        this.#hasStarted = true;
        if (readNeed(this.#place)?.atStart) {
          await noteNeed(this.#place, undefined, isCurrent);
        }
      }
      return;
    }
    const asked = this.#supervisor.redactor.text(extractWWWAuthenticateParams(reply).scope ?? "");
    const scope = computeScopeUnion(asked, readNeed(this.#place)?.scope)?.slice(0, LONGEST_SCOPE);
    const need = { why, atStart: !this.#hasStarted, ...(scope && { scope }) };
    await noteNeed(this.#place, need, isCurrent);
    throw signInNeeded(this.#server, why);
  }
}
