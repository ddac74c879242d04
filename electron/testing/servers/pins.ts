import { cpSync } from "node:fs";
import { vi } from "vitest";
import { sealingLines } from "../../../shared/packages.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { installFromLockfile } from "../../engine/api/install-locked.ts";
import { writeLockfile } from "../../engine/api/lock.ts";
import { reviewNamed, reviewToApprove } from "../../engine/api/review.ts";
import { checkForUpdates } from "../../engine/api/updates/outdated.ts";
import { readLedger } from "../../engine/state/ledger.ts";
import { approvedExtension, approvedServer } from "../../engine/trust/approved.ts";
import { slotNamed } from "../../engine/trust/find.ts";
import { scratchFolder } from "../scratch.ts";
import { contextIn, install, scratchWorkspace } from "../workspace.ts";
import { connect } from "./connect.ts";
import { serverPlugin } from "./plugins.ts";

/** The steps of a user whose workspace has the plugin `kit`, with the server `main`. */
function userOf(workspace: ReturnType<typeof scratchWorkspace>) {
  const context = contextIn(workspace);
  const shown = async () => (await reviewToApprove(context, "kit")).review.boundaries[0]!;

  async function server() {
    const slot = slotNamed(workspace, "kit", readLedger(workspace));
    return approvedServer(await approvedExtension(workspace, slot), "main");
  }

  return {
    workspace,
    shown,
    server,
    async wording() {
      return sealingLines((await shown()).sealing!)
        .map(({ text }) => text)
        .join("\n");
    },
    async approve(hash?: string) {
      const proposal = await propose(context, "approve", { name: "kit", id: "mcp:main" });
      await commit(proposal, { pinned: { hash: hash ?? (await shown()).hash } });
    },
    /** What the server logs as it starts. */
    async said() {
      const connection = await connect(await server());
      await vi.waitUntil(() => connection.log().length > 0);
      return connection.log().join("\n");
    },
    status: async () => (await checkForUpdates(workspace, context.access))[0]?.status,
    async update() {
      const update = await propose(context, "update", { name: "kit", from: { type: "origin" } });
      const boundaries = update.repackaged.map(({ id, hash }) => ({ id, hash }));
      const consent = { digest: update.shown.review.digest, boundaries, publishers: [] };
      await commit(update, { pinned: { consent, replaceEdits: false } });
    },
    /** With a home of their own, and the plugin enabled from the lockfile. */
    async teammate() {
      await writeLockfile(workspace);
      vi.stubEnv("PLUGSEAL_HOME", scratchFolder());
      const mate = scratchWorkspace();
      cpSync(workspace.root, mate.root, { recursive: true });
      await installFromLockfile(mate, context.access);
      const { digest } = (await reviewNamed(mate, "kit")).review;
      const consent = { digest, boundaries: [], publishers: [] };
      await commit(await propose(contextIn(mate), "enable", ["kit"]), { pinned: [consent] });
      return userOf(mate);
    },
  };
}

export async function userWith(line: string, more: object = {}, files = {}) {
  const [command, ...args] = line.split(" ");
  const workspace = scratchWorkspace();
  await install(workspace, serverPlugin({ main: { command, args, ...more } }, files));
  return userOf(workspace);
}
