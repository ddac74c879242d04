import { expect, test, vi } from "vitest";
import { packageFolder } from "../../../testing/scratch.ts";
import { installPackage, open, scratchWorkspace } from "../../../testing/workspace.ts";
import { revokeBoundary } from "../../api/disable.ts";
import { loneSkillHooks } from "../../formats/lone-skill-hooks.ts";
import { examine } from "../../review/examine.ts";
import { runSkillHook } from "./lone-skill.ts";

const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "cat" }] }] };
const SKILL = `---\nname: echo\ndescription: Echoes.\nhooks: ${JSON.stringify(hooks)}\n---\nGo.`;

test.runIf(process.platform === "linux")(
  "a skill's hook says no, never yes, until revoked",
  async () => {
    const workspace = scratchWorkspace();
    vi.stubEnv("CLAUDE_PROJECT_DIR", workspace.root);
    const opened = await open(packageFolder("echo", { "SKILL.md": SKILL }));
    const { boundaries } = examine(opened);
    await installPackage(workspace, opened, {
      digest: opened.snapshot.digest,
      boundaries,
      publishers: [],
    });
    async function answer(
      permissionDecision: string,
      name = loneSkillHooks(opened)?.hooks[0]?.name,
    ) {
      const said = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision } };
      return (await runSkillHook(workspace, `skill:echo/${name}`, JSON.stringify(said))).stdout;
    }
    expect(await answer("deny")).toContain('"deny"');
    expect(await answer("allow")).not.toMatch(/allow|failed/);
    expect(await answer("deny", "another")).toContain("has changed");
    await revokeBoundary(workspace, "echo", "active-content");
    expect(await answer("deny")).toBe("");
  },
);
