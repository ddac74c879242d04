import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { quoteWord } from "../../../../shared/command-line.ts";
import { hintText } from "../../../../shared/hint.ts";
import { daloSource } from "../../../testing/dalo.ts";
import {
  approveAll,
  importedSource,
  journalled,
  pending,
  servedIds,
} from "../../../testing/requirements.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import {
  install,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
} from "../../../testing/workspace.ts";
import { importPackage } from "../../api/decisions/import.ts";
import { disableExtensions, revokeBoundary } from "../../api/disable.ts";
import { reviewRequirements } from "../../api/requirements.ts";
import { decline, select, undecline, unselect } from "../../api/select.ts";
import type { Workspace } from "../../base/workspace.ts";
import { Served } from "../../runtime/served.ts";
import { hookApprovals } from "../hook-approvals.ts";
import { listExtensions } from "../list.ts";

const RULE = { ruleId: "not-here", reason: "It sends code out." };
const CHAIN = {
  top: { requires: { "plugin:middle": "required" } },
  middle: { requires: { "plugin:base": "required" } },
  base: { members: { "skill:review": "required" } },
};

/** The state of each plugin, and the codes of its reasons where it is blocked. */
async function selections(workspace: Workspace) {
  const rows = await listExtensions(workspace);
  return Object.fromEntries(
    rows.map(({ id, standing }) => [
      id,
      standing?.state === "blocked" ? standing.reasons.map(({ code }) => code) : standing?.state,
    ]),
  );
}

describe("selection", () => {
  it("approves nothing, reaches dependencies, and is journalled once", async () => {
    const workspace = await importedSource({ ...CHAIN, other: {} });
    await select(workspace, "company:top");
    expect((await select(workspace, "top")).changed).toBe(false);

    const rows = await listExtensions(workspace);
    expect(rows.map(({ id, status, standing }) => [id, status, standing?.origins])).toEqual([
      ["base", "disabled", ["dependency"]],
      ["middle", "disabled", ["dependency"]],
      ["other", "disabled", []],
      ["top", "disabled", ["local"]],
    ]);
    expect(await servedIds(workspace)).toEqual([]);
    expect(await journalled(workspace, "selected")).toHaveLength(1);
  });

  it("drops the local origin only", async () => {
    const selection = 'plugins = [{ ref = "company:base", requirement = "required" }]';
    const files = { "dalo.toml": `[source]\nid = "company"\n[selection]\n${selection}\n` };
    const workspace = await importedSource(CHAIN, files);
    await approveAll(workspace, "top");
    await select(workspace, "base");

    await unselect(workspace, "top");
    expect((await unselect(workspace, "base")).standing?.origins).toEqual(["source"]);
    expect(await servedIds(workspace)).toEqual(["base"]);
  });

  it("takes a folder that came with a clone, and enables nothing", async () => {
    const { root } = await importedSource({ base: {} });
    const clone = scratchWorkspace();
    cpSync(join(root, ".codeagent"), join(clone.root, ".codeagent"), { recursive: true });

    expect((await select(clone, "base")).standing?.origins).toEqual(["local"]);
    expect(await servedIds(clone)).toEqual([]);
  });

  it("is refused for a format that has none", async () => {
    const workspace = scratchWorkspace();
    await install(workspace, skillFolder("notes"));
    expect((await refusal(select(workspace, "notes"))).code).toBe("unsupported-format");
  });
});

describe("a decline", () => {
  it("blocks all that require the plugin, until it is taken back", async () => {
    const workspace = await importedSource(CHAIN);
    await approveAll(workspace, "top");
    await decline(workspace, "company:base", RULE);

    expect(await selections(workspace)).toEqual({
      base: "declined",
      middle: ["dependency-declined"],
      top: ["dependency-blocked"],
    });
    expect(await servedIds(workspace)).toEqual([]);
    expect(hintText((await refusal(new Served(workspace).named("top"))).hint)).toContain(
      `undecline base -C ${quoteWord(workspace.root)}`,
    );
    expect((await journalled(workspace, "declined"))[0]).toEqual({
      extension: "plugin:base",
      rule: RULE.ruleId,
      reason: RULE.reason,
    });

    await undecline(workspace, "base");
    expect(await servedIds(workspace)).toEqual(["base", "middle", "top"]);
  });

  it("leaves nothing to ask, and switches its guards off", async () => {
    const workspace = await importedSource({ guarded: { tools: [{}], hooks: [{}] }, other: {} });
    await approveAll(workspace, "guarded");
    expect(hookApprovals(workspace)).toHaveLength(1);

    await decline(workspace, "guarded", RULE);
    await decline(workspace, "other", { ...RULE, ruleId: "other" });
    expect(hookApprovals(workspace)).toEqual([]);
    expect(await pending(workspace, "other")).toEqual([]);
  });

  it("needs a kebab rule id of its own, and a reason", async () => {
    const workspace = await importedSource({ a: {}, b: {} });
    await decline(workspace, "a", RULE);
    const codeFor = async (rule: object) =>
      (await refusal(decline(workspace, "b", { ruleId: "b", reason: "No.", ...rule }))).code;

    expect(await codeFor({ ruleId: RULE.ruleId })).toBe("name-taken");
    expect(await codeFor({ ruleId: "Not Kebab" })).toBe("usage");
    expect(await codeFor({ reason: " " })).toBe("usage");
    expect((await selections(workspace)).b).toBe("unselected");
  });
});

describe("blocking", () => {
  it.each<[string, (workspace: Workspace) => unknown, string]>([
    [
      "loses a member",
      (each) => revokeBoundary(each, "base", "skill:review"),
      "dependency-blocked",
    ],
    ["is disabled", (each) => disableExtensions(each, ["base"]), "dependency-inactive"],
    [
      "is edited",
      ({ root }) => writeFiles(root, { ".codeagent/plugins/base/plugins/base/README.md": "New." }),
      "dependency-inactive",
    ],
  ])("passes upward when a dependency %s", async (_, change, code) => {
    const workspace = await importedSource(CHAIN);
    await approveAll(workspace, "top");
    await change(workspace);

    expect(await selections(workspace)).toMatchObject({
      middle: [code],
      top: ["dependency-blocked"],
    });
    expect(await servedIds(workspace)).toEqual([]);
  });

  it("is reported by an install, which selects what nothing else does", async () => {
    const { standing } = await install(scratchWorkspace(), join(daloSource(CHAIN), "plugins/top"));
    expect(standing).toMatchObject({
      state: "blocked",
      origins: ["local"],
      reasons: [{ code: "dependency-missing" }],
    });
  });

  it("comes from a required cycle or a missing requirement, and not from optional ones", async () => {
    const workspace = await importedSource({
      a: { requires: { "plugin:b": "required" } },
      b: { requires: { "plugin:a": "required", "plugin:c": "optional" } },
      c: {
        requires: { "plugin:b": "optional", "plugin:gone": "optional", "plugin:d": "optional" },
      },
      d: { requires: { "plugin:elsewhere:c": "required" } },
    });
    const { unresolved } = await approveAll(workspace, "a");

    expect(await selections(workspace)).toMatchObject({
      a: expect.arrayContaining(["cycle"]),
      b: expect.arrayContaining(["cycle"]),
      d: ["dependency-missing"],
    });
    expect(await servedIds(workspace)).toEqual(["c"]);
    expect(unresolved.map(({ requires }) => requires)).toEqual(["company:gone", "elsewhere:c"]);
  });

  it("comes from a selector that is one plugin's name and another's stable id", async () => {
    const plugins = {
      top: { requires: { "plugin:base": "required" } },
      renamed: { plugin: { id: "base" } },
    };
    const workspace = await importedSource(plugins);
    await approveAll(workspace, "top");
    expect(await servedIds(workspace)).toEqual(["renamed", "top"]);

    await importPackage(workspace, await open(join(daloSource({ base: {} }), "plugins/base")));
    expect((await selections(workspace)).top).toEqual(["dependency-ambiguous"]);
    expect((await refusal(reviewRequirements(workspace, "company:base"))).code).toBe(
      "ambiguous-id",
    );
  });

  it("comes from a dependency whose name an earlier source has", async () => {
    const workspace = await importedSource(CHAIN);
    await approveAll(workspace, "top");
    const source = daloSource({ middle: {} }, { "dalo.toml": '[source]\nid = "acme"\n' });
    const rival = await open(join(source, "plugins/middle"));
    await importPackage(workspace, { ...rival, extension: { ...rival.extension, id: "rival" } });
    expect(await servedIds(workspace)).toHaveLength(3);

    await select(workspace, "acme:middle");
    expect(await selections(workspace)).toEqual({
      base: "unselected",
      middle: "shadowed",
      rival: "selected",
      top: ["dependency-shadowed"],
    });
  });
});
