import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { underRules } from "../../../testing/policy.ts";
import { refusal } from "../../../testing/workspace.ts";
import { editEffect, editRules } from "./edit.ts";
import { permissionsOverview } from "./overview.ts";

const MINE =
  '\ufeff# Mine.\r\nmodel = "x"\r\n\r\n[permission.bash] # Shell.\r\n"rm *" = "deny" # Never.\r\n';

test("setting and removing a rule leaves every other byte", async () => {
  const { workspace, ownFile, bash } = underRules(MINE);
  await editRules(workspace, { key: "bash", pattern: "make *", value: "allow" }, true);
  expect([bash("make all"), bash("rm x")]).toEqual(["allow", "deny"]);
  await editRules(workspace, { key: "bash", pattern: "make *" }, true);
  expect(readFileSync(ownFile, "utf8")).toBe(MINE);
});

test("a pattern joins a capability that had one verdict, and a mode goes above the tables", async () => {
  const { workspace, bash } = underRules('[permission]\nbash = "ask"\n');
  await editRules(workspace, { key: "bash", pattern: "ls", value: "allow" }, true);
  await editRules(workspace, { key: "approval_policy", value: "never" }, false);
  expect([bash("ls"), bash("make")]).toEqual(["allow", "deny"]);
});

test("what loosens needs confirming", async () => {
  const { workspace, ownFile } = underRules(MINE);
  expect(editEffect(workspace, { key: "edit", value: "deny" }).loosens).toBe(false);
  const refused = await refusal(editRules(workspace, { key: "bash", pattern: "rm *" }, false));
  expect(refused.code).toBe("approval-required");
  expect(readFileSync(ownFile, "utf8")).toBe(MINE);
});

test("a pattern stays one pattern, whatever it holds", async () => {
  const piece = fc.constantFrom('"', "'", "\\", "\n", "]", "[", "=", "#", " ", "a", '" = "allow"');
  const pattern = fc.array(piece, { maxLength: 6 }).map((pieces) => `x${pieces.join("")}x`);
  const property = fc.asyncProperty(pattern, async (text) => {
    const { workspace } = underRules(MINE);
    await editRules(workspace, { key: "bash", pattern: text, value: "ask" }, true);
    const { rules, counts } = permissionsOverview(workspace);
    expect(counts).toEqual({ allow: 0, ask: 1, deny: 1 });
    expect(rules[0]?.pattern).toBe(text);
  });
  await fc.assert(property, { seed: 9, numRuns: 60 });
});
