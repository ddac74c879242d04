import { once } from "node:events";
import { Refusal } from "../../../../shared/failure.ts";
import type { ToolList } from "../../../../shared/runtime.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Access } from "../../sources/source.ts";
import type { Approved, Server } from "../../trust/approved.ts";
import { credentialsFor } from "../../trust/credentials.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import type { Abilities } from "./caller.ts";
import type { Listing } from "./compare.ts";
import type { Link } from "./handshake.ts";
import { proxyPasswords } from "./inherited.ts";
import { launchOf } from "./launch.ts";
import { START_MS } from "./limits.ts";
import { folderVariables, placeholderFiller } from "./placeholders.ts";
import type { Requests } from "./requests.ts";
import { assertPackagesIntact } from "./sealed-packages.ts";
import type { Session } from "./session.ts";
import { startStdio } from "./stdio.ts";
import { aboutServer, refusalFor, Supervisor, serverLabel } from "./supervisor.ts";

export interface Connection extends Requests {
  tools(): Promise<ToolList>;
  /** All that it lists, approved or not. */
  listing(): Promise<Listing>;
  /** Redacted, oldest first. */
  log(): string[];
  /** Once it is, `tools` and `call` refuse with the reason. */
  readonly closed: boolean;
  close(): Promise<void>;
}

interface Options extends Pick<Access, "proxyFor"> {
  caller: Workspace;
  policy: Pick<Policy, "decide" | "current">;
  /** The handshake waits for them. */
  abilities?: Abilities | Promise<Abilities>;
  onLaunch?(): void;
  /** Gives up a start that is under way. */
  signal?: AbortSignal;
  onToolsChanged?(): void;
  onLog?(redactedLine: string): void;
}

function assertMayStart(server: Server, policy: Options["policy"]): void {
  const { sealed, contribution } = server;
  const decision = policy.decide({ type: "mcp", extension: sealed.id, server: contribution.name });
  const refusal = refusalFor(decision);
  if (refusal !== undefined) {
    throw aboutServer(server, refusal);
  }
}

async function openLink(
  server: Server,
  credentials: Record<string, string>,
  options: Options,
  supervisor: Supervisor,
): Promise<Link> {
  const { transport, placeholders = {} } = server.contribution;
  const surroundings = { sealed: server.sealed, caller: options.caller, credentials };
  const fill = placeholderFiller(placeholders, surroundings);
  if (transport.type === "stdio") {
    const variables = { credentials, folders: folderVariables(surroundings) };
    return startStdio(
      launchOf(server, transport, variables, fill, options.caller.root),
      supervisor,
      () => assertPackagesIntact(server),
    );
  }
  const { openRemote } = await import("./remote.ts");
  return openRemote(server, transport, fill, options, supervisor);
}

function stopped(server: Server): Refusal {
  const message = `The ${serverLabel(server)} was stopped.`;
  return new Refusal("cancelled", message, "Try again, which starts it anew.");
}

/** Gets as far as the first list of tools in time, or ends the connection and says why. */
async function startUp(
  server: Approved<Server>,
  link: Link,
  { signal, onToolsChanged, abilities: told, caller: { root } }: Options,
  supervisor: Supervisor,
): Promise<Session | undefined> {
  const cancel = (): void => supervisor.refuse(stopped(server));
  const timer = setTimeout(
    () => supervisor.fail(`was not ready within ${START_MS / 1000} seconds.`),
    START_MS,
  );
  signal?.addEventListener("abort", cancel);
  try {
    if (signal?.aborted) {
      throw stopped(server);
    }
    const abilities = await told;
    // The MCP client loads while the server's own process starts.
    const { openSession } = await import("./session.ts");
    return await openSession(server, link, supervisor, { root, abilities, onToolsChanged });
  } catch (error) {
    if (error instanceof Refusal) {
      supervisor.refuse(error);
    } else {
      supervisor.fail(`did not start: ${supervisor.describe(error)}`);
    }
    return undefined;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}

/** Starts or reaches a server. `policy` decides the start and each request to an address. */
export async function connectServer(
  approved: Approved<Server>,
  options: Options,
): Promise<Connection> {
  const server = { ...approved, site: { project: options.caller.root, policy: options.policy } };
  assertMayStart(server, options.policy);
  const credentials = await credentialsFor(server);
  const secretFields = server.contribution.credentials.filter((field) => field.secret);
  const secrets = secretFields.map((field) => credentials[field.name] ?? "");
  const supervisor = new Supervisor(server, [...secrets, ...proxyPasswords()], options.onLog);
  const ended = once(supervisor.ended, "abort");
  const link = await openLink(server, credentials, options, supervisor);
  options.onLaunch?.();
  const released = ended.then(() => link.close());
  const started = await Promise.race([
    startUp(server, link, options, supervisor),
    ended.then(() => undefined),
  ]);
  if (started === undefined) {
    await released;
    throw supervisor.reason();
  }
  const { offer, requests } = started;

  return {
    tools: () => offer.list(),
    listing: () => offer.listing(),
    ...requests,
    log: () => supervisor.log.lines(),
    get closed(): boolean {
      return supervisor.ended.aborted;
    },
    close(): Promise<void> {
      supervisor.refuse(stopped(server));
      return released;
    },
  };
}
