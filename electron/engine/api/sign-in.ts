import { seeContents } from "../../../shared/common-hints.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { SignedOut, SignInStatus } from "../../../shared/sign-in.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { Served } from "../runtime/served.ts";
import { refusalFor } from "../runtime/servers/supervisor.ts";
import type { Browsing } from "../runtime/sign-in/authorize.ts";
import { openSession, vaultWithSignIn } from "../runtime/sign-in/session.ts";
import { journalRefusals } from "../state/journal/journal.ts";
import { type ServerPlace, writeNeed } from "../state/sign-in-needs.ts";
import { forgetCredentials } from "../state/vault/forget.ts";
import { assertOpens, keyForSaving } from "../state/vault/key.ts";
import { readAllVaults, readVault, replaceVault } from "../state/vault/vault-file.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import { type Approved, approvedServer, type Server, serversOf } from "../trust/approved.ts";
import { readApprovedTools } from "../trust/approved-tools.ts";
import { slotNamed } from "../trust/find.ts";
import { Policy } from "../trust/policy/policy.ts";
import {
  canSignIn,
  isSignInEntry,
  placeOf,
  type SignInEntries,
  signInEntries,
  TOKENS_FIELD,
  whySignIn,
} from "../trust/sign-in.ts";
import { transact } from "./transact.ts";

export { openBrowser } from "../runtime/sign-in/browser.ts";

export interface SignedIn {
  id: string;
  server: string;
  /** Until then, agents get none of its tools. */
  toolsAwaitApproval: boolean;
}

interface Deleted {
  place: ServerPlace;
  entries: SignInEntries | undefined;
}

type Reach = Pick<Browsing, "proxyFor">;

/** Of the plugin's servers that can have a sign-in. It needs neither the network nor a key. */
export async function listSignIns(workspace: Workspace, name: string): Promise<SignInStatus[]> {
  const plugin = slotNamed(workspace, name);
  const servers = serversOf(await openInstalled(workspace, plugin)).filter(canSignIn);
  return servers.map(({ name: server }) => {
    const place = { workspace, plugin, server };
    const isSaved = signInEntries(place) !== undefined;
    return { server, state: whySignIn(place) ?? (isSaved ? "signed-in" : "signed-out") };
  });
}

/** The server's name may be left out where there is no choice. */
async function serverNamed(
  caller: Workspace,
  name: string,
  wanted: string | undefined,
): Promise<Approved<Server>> {
  const sealed = await new Served(caller).named(name);
  const names = serversOf(sealed.content)
    .filter(canSignIn)
    .map((each) => each.name);
  if (names.length === 0) {
    const message = `${sealed.id} has no server to sign in to. That takes one with an address, and with no Authorization header of its own.`;
    throw new Refusal("not-found", message, seeContents(sealed));
  }
  const chosen = wanted ?? (names.length === 1 ? names[0] : undefined);
  if (chosen === undefined || !names.includes(chosen)) {
    const hint = `Name one of these: ${names.join(", ")}`;
    throw wanted === undefined
      ? new Refusal("ambiguous-id", `${sealed.id} has several servers to sign in to.`, hint)
      : new Refusal("not-found", `${sealed.id} has no server ${wanted} to sign in to.`, hint);
  }
  return approvedServer(sealed, chosen);
}

/** Only an approved server is contacted. An earlier sign-in stays until the new one is whole. */
export function signIn(
  caller: Workspace,
  name: string,
  serverName: string | undefined,
  browsing: Omit<Browsing, "policy">,
): Promise<SignedIn> {
  return journalRefusals(caller, "login", async () => {
    const server = await serverNamed(caller, name, serverName);
    const place = placeOf(server);
    const { workspace, plugin } = place;
    const policy = new Policy(caller);
    const denial = refusalFor(
      policy.decide({ type: "mcp", extension: plugin.id, server: place.server }),
    );
    if (denial !== undefined) {
      throw denial;
    }
    // First, so that nobody signs in only to hear that there is nowhere to keep it.
    const key = await keyForSaving(workspace.home);
    assertOpens(workspace.home, key, readAllVaults(workspace.home));
    const { authorize } = await import("../runtime/sign-in/authorize.ts");
    const granted = await authorize(server, { ...browsing, policy });
    // The commit rewrites the ledger, which has running relays list their tools again.
    await transact(workspace, async (transaction) => {
      slotNamed(workspace, refKey(plugin), transaction.ledger);
      assertOpens(workspace.home, key, readAllVaults(workspace.home));
      await replaceVault(transaction, vaultWithSignIn(place, key, granted));
      await writeNeed(place, undefined);
      const boundary = `mcp:${place.server}`;
      const detail = { extension: refKey(plugin), boundary, field: TOKENS_FIELD };
      transaction.journal.push({ kind: "credential-set", detail });
    });
    const toolsAwaitApproval = readApprovedTools(server) === undefined;
    return { id: plugin.id, server: place.server, toolsAwaitApproval };
  });
}

/** Where `signIn` would have saved it, or else here: a plugin that is off can be signed out of. */
async function ownerOf(caller: Workspace, name: string): Promise<Omit<ServerPlace, "server">> {
  try {
    const plugin = await new Served(caller).named(name);
    return { workspace: plugin.workspace, plugin };
  } catch (error) {
    if (!(error instanceof Refusal)) {
      throw error;
    }
    return { workspace: caller, plugin: slotNamed(caller, name) };
  }
}

/** The sign-in is gone from here already, so a locked keyring or a broken rule only means no. */
async function revokeAtIssuer(
  caller: Workspace,
  { place, entries }: Deleted,
  { proxyFor }: Reach,
): Promise<boolean> {
  try {
    const session = entries && (await openSession(place, entries));
    const { revoke } = await import("../runtime/sign-in/revoke.ts");
    return (
      session !== undefined && (await revoke(session, { proxyFor, policy: new Policy(caller) }))
    );
  } catch (error) {
    expectedFailure(error);
    return false;
  }
}

/** Deletes the sign-in of one server, or of all the plugin's, and then asks each issuer to end it. */
export async function signOut(
  caller: Workspace,
  name: string,
  serverName?: string,
  reach: Reach = {},
): Promise<SignedOut> {
  const owner = await ownerOf(caller, name);
  const deleted = await transact(owner.workspace, async (transaction): Promise<Deleted[]> => {
    const servers = readVault(owner.workspace)
      .filter((entry) => isSignInEntry({ ...owner, server: serverName ?? entry.server }, entry))
      .map(({ server }) => server);
    const saved = [...new Set(servers)]
      .map((server) => ({ ...owner, server }))
      .map((place) => ({ place, entries: signInEntries(place) }));
    for (const { place } of saved) {
      await forgetCredentials(transaction, owner.plugin, (entry) => isSignInEntry(place, entry));
      await writeNeed(place, { why: "missing", atStart: true });
    }
    return saved;
  });
  const agreed = await Promise.all(deleted.map((each) => revokeAtIssuer(caller, each, reach)));
  const signedOut = deleted.map(({ place }) => place.server);
  return { signedOut, revoked: signedOut.filter((_, index) => agreed[index]) };
}
