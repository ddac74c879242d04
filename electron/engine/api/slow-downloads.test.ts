import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LOCKFILE } from "../../../shared/team.ts";
import { serveGitHub } from "../../testing/github/vitest.ts";
import {
  contextIn,
  install,
  refusal,
  scratchWorkspace,
  skillFolder,
  skillText,
  statuses,
} from "../../testing/workspace.ts";
import { clearCache } from "../sources/cache.ts";
import { newAccess } from "./access.ts";
import { commit, propose } from "./decide.ts";
import { disableExtensions } from "./disable.ts";
import { importAllFrom } from "./import-all.ts";
import { installFromLockfile } from "./install-locked.ts";
import { writeLockfile } from "./lock.ts";

async function imported(workspace) {
  const proposal = await propose(contextIn(workspace), "import", { source: "acme/skills/slow" });
  await commit(proposal, { pinned: {} });
}

const DOWNLOADS = {
  "import --all": (context) => importAllFrom(context, "acme/skills", { strict: false }),
  add: (context) => propose(context, "add", { source: "acme/skills/slow" }),
  "install <source>": (context) => propose(context, "install", { source: "acme/skills/slow" }),
  update: (context) => propose(context, "update", { name: "slow", from: { type: "origin" } }),
  install: ({ workspace, access }) => installFromLockfile(workspace, access),
};

test.each(Object.keys(DOWNLOADS))(
  "a change goes ahead while %s waits for a download",
  async (name) => {
    const github = await serveGitHub();
    github.create("acme/skills", {
      "quick/SKILL.md": skillText("quick"),
      "slow/SKILL.md": skillText("slow"),
      "slow/large.md": "Takes its time.\n",
    });
    const workspace = scratchWorkspace();
    await install(workspace, skillFolder("other"));
    if (name === "update") {
      await imported(workspace);
    } else if (name === "install") {
      const lead = scratchWorkspace();
      await imported(lead);
      await writeLockfile(lead);
      cpSync(join(lead.root, LOCKFILE), join(workspace.root, LOCKFILE));
    }
    clearCache("");

    const stalled = new Promise<void>((resolve) => {
      github.modes.intercept = ({ path }) => {
        if (path.endsWith("large.md")) {
          resolve();
          return "hang";
        }
        return undefined;
      };
    });
    const stop = new AbortController();
    const download = refusal(
      DOWNLOADS[name]({ workspace, access: newAccess({ signal: stop.signal }) }),
    );
    await stalled;
    await disableExtensions(workspace, ["other"]);
    stop.abort();

    expect((await download).code).toBe("cancelled");
    expect(await statuses(workspace)).toMatchObject({
      other: "disabled",
      ...(name === "import --all" && { quick: "disabled" }),
    });
  },
);
