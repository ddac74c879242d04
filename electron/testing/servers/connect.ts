import { randomBytes } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import type { Decision, Operation, Verdict } from "../../../shared/permissions.ts";
import { setCredential } from "../../engine/api/credentials.ts";
import { examine } from "../../engine/review/examine.ts";
import { approveTools } from "../../engine/runtime/servers/approved-tools.ts";
import { type Connection, connectServer } from "../../engine/runtime/servers/connection.ts";
import { readLedger } from "../../engine/state/ledger.ts";
import {
  type Approved,
  approvedExtension,
  approvedServer,
  type Server,
  serversOf,
} from "../../engine/trust/approved.ts";
import { SlotIndex } from "../../engine/trust/find.ts";
import { Policy } from "../../engine/trust/policy/policy.ts";
import { installPackage, open, scratchWorkspace } from "../workspace.ts";
import { serverPlugin } from "./plugins.ts";

const VAULT_KEY = randomBytes(32).toString("base64");

/** Installs a plugin in a new workspace, approves all of it, and gives its first server. */
export async function approveFolder(folder: string, credentials: Record<string, string> = {}) {
  vi.stubEnv("PLUGSEAL_VAULT_KEY", VAULT_KEY);
  const workspace = scratchWorkspace();
  const opened = await open(folder);
  const { id, signature } = opened.extension;
  await installPackage(workspace, opened, {
    digest: opened.snapshot.digest,
    boundaries: examine(opened).boundaries.map((each) => ({ id: each.id, hash: each.hash })),
    publishers: signature.status === "valid" ? [signature.fingerprint] : [],
  });
  const { name } = serversOf(opened)[0]!;
  for (const [field, value] of Object.entries(credentials)) {
    await setCredential(workspace, id, name, field, value);
  }
  const slot = new SlotIndex(workspace, readLedger(workspace)).require(id);
  return approvedServer(await approvedExtension(workspace, slot), name);
}

/**
 * The same for one entry of .mcp.json, as the server `main` of the plugin `kit`. It is unconfined,
 * so that the process id that it gives can be looked for from outside.
 */
export async function approveEntry(entry: object, credentials: Record<string, string> = {}) {
  const server = await approveFolder(serverPlugin({ main: entry }), credentials);
  return { ...server, access: undefined } as Approved<Server>;
}

export function policyOf(judge: (operation: Operation) => Verdict) {
  return {
    decide(operation: Operation): Decision {
      const verdict = judge(operation);
      const rule = { verdict, key: "test", origin: "user" } as const;
      return { verdict, rule, reason: `A rule says ${verdict} to ${JSON.stringify(operation)}.` };
    },
  };
}

/** Under a policy that allows everything, until the test ends. */
export async function connect(server: Approved<Server>, options = {}) {
  const caller = server.sealed.workspace;
  const given = { caller, policy: policyOf(() => "allow"), ...options };
  const policy = {
    decide: (operation: Operation) => given.policy.decide(operation),
    current: () => new Policy(given.caller).current(),
  };
  const connection = await connectServer(server, { ...given, policy });
  onTestFinished(() => connection.close());
  return connection;
}

export async function connectApproved(server: Approved<Server>, options = {}) {
  const connection = await connect(server, options);
  await approveTools(server, connection, (await connection.tools()).hash);
  return connection;
}

export async function callForText(connection: Connection, tool: string, input = {}) {
  const { content } = await connection.call(tool, input);
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}
