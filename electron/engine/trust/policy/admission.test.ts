import { cpSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it, vi } from "vitest";
import { newReviewer } from "../../../testing/reviewer.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import {
  install,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  skillText,
  statuses,
} from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { approveBoundary } from "../../api/decisions/approve.ts";
import { enableExtensions } from "../../api/decisions/enable.ts";
import { importPackage } from "../../api/decisions/import.ts";
import { checkManagedPolicy } from "../../api/doctor/policy.ts";
import { installFromLockfile } from "../../api/install-locked.ts";
import { writeLockfile } from "../../api/lock.ts";
import { verifyWorkspace } from "../../api/verify.ts";
import { openWorkspace, type Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { examine } from "../../review/examine.ts";
import { admit } from "./admission.ts";

function manage(policy: object | string) {
  const text = typeof policy === "string" ? policy : JSON.stringify(policy);
  vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", writeFiles(scratchFolder(), { "policy.json": text }));
}

async function enable(workspace: Workspace, name: string) {
  const { digest } = (await open(join(workspace.root, ".codeagent/skills", name))).snapshot;
  return enableExtensions(workspace, [{ name, digest, boundaries: [], publishers: [] }]);
}

async function restriction(attempt: Promise<unknown>) {
  const { code, message } = await refusal(attempt);
  expect(code).toBe("policy-restricted");
  return message;
}

it.each([
  "{",
  { required_reviewers: "abc" },
  { required_reviewers: ["abc"] },
  { required_reviewers: null },
  { allowed_sources: ["acme/*"] },
  { allowedSources: ["github:acme/*"] },
])("allows no import or approval under the policy %j", async (policy) => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("a"));
  manage(policy);
  await restriction(importPackage(workspace, await open(skillFolder("b"))));
  await restriction(enable(workspace, "a"));
  expect((await verifyWorkspace(workspace)).faults).toMatchObject([{ code: "policy" }]);
  expect(checkManagedPolicy()).toMatchObject([{ status: "failed" }]);
});

it("requires a review of the bytes, and of each boundary", async () => {
  const workspace = scratchWorkspace();
  const reviewer = newReviewer();
  manage({ required_reviewers: [reviewer.fingerprint.toUpperCase()] });
  expect(checkManagedPolicy()[0]?.message).toContain(reviewer.fingerprint);
  const folder = skillFolder("a", { "SKILL.md": skillText("a", "Today is !`date`") });
  await restriction(install(workspace, folder));
  expect(await statuses(workspace)).toEqual({});

  const opened = await open(folder);
  await importPackage(workspace, opened);
  await newReviewer().sign(workspace, "a");
  await restriction(enable(workspace, "a"));
  await reviewer.sign(workspace, "a");
  await enable(workspace, "a");
  const pin: any = examine(opened).boundaries[0];
  expect(await restriction(approveBoundary(workspace, "a", pin))).toContain("in its prompts");
  await reviewer.sign(workspace, "a", { boundaries: [pin.id] });
  await approveBoundary(workspace, "a", pin);
  expect((await verifyWorkspace(workspace)).refusal).toBeUndefined();
});

it.each([true, "sometimes", 0, null])(
  "holds to the strict profile when set to %j",
  async (value) => {
    const workspace = scratchWorkspace();
    const loose = skillFolder("a", {
      "SKILL.md": "---\nname: a\ndescription: A.\nmodel: x\n---\nDo.",
    });
    const linked = skillFolder("b");
    symlinkSync("SKILL.md", join(linked, "link.md"));
    manage({ strict_profile: value });
    expect(await restriction(install(workspace, loose))).toContain("model");
    expect(await restriction(install(workspace, linked))).toContain("link.md");
    await install(workspace, skillFolder("c"));
    manage({ strict_profile: "off" });
    await install(workspace, loose);
  },
);

it("matches a repository by name, and not a commit that may be a fork's", async () => {
  const opened = await open(skillFolder("a"));
  const from = (repository: string, unconfirmed = false): Package => ({
    ...opened,
    origin: { type: "github", repository, repositoryId: 1, commit: "", path: "", unconfirmed },
  });
  manage({ allowed_sources: ["github:Acme/*"] });
  await admit(scratchWorkspace(), from("ACME/skills"));
  await restriction(admit(scratchWorkspace(), from("acme-two/skills")));
  await restriction(admit(scratchWorkspace(), from("acme/skills", true)));
  await restriction(admit(scratchWorkspace(), opened));
});

it("takes no edit or claim for an allowed source, until install has verified it", async () => {
  const lead = scratchWorkspace();
  const folder = writeFiles(join(lead.root, "vendor/a"), { "SKILL.md": skillText("a") });
  manage({ allowed_sources: [`path:${dirname(lead.root)}/*/vendor/*`] });
  await install(lead, folder);
  await writeLockfile(lead);
  const other = openWorkspace(scratchFolder());
  cpSync(lead.root, other.root, { recursive: true });

  writeFiles(lead.root, { ".codeagent/skills/a/more.md": "More." });
  expect(await restriction(enable(lead, "a"))).toContain("have changed");
  writeFiles(other.root, {
    ".codeagent/skills/a/.codeagent-source.json": '{"repository":"acme/a"}',
  });
  expect(await restriction(enable(other, "a"))).toContain("not been verified");
  expect((await installFromLockfile(other, newAccess())).restored).toEqual([]);
  await enable(other, "a");
  expect((await verifyWorkspace(other)).refusal).toBeUndefined();
});
