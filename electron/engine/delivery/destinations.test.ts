import { lstatSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { contentsOf, stepsOf } from "../../testing/delivery.ts";
import { scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { install, refusal, scratchWorkspace, skillFolder } from "../../testing/workspace.ts";
import { openWorkspace, personalWorkspace } from "../base/workspace.ts";
import { hasDeliveries } from "../state/deliveries-path.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "./sync.ts";

function link(root: string, path: string, target: string) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  symlinkSync(target, join(root, path));
}

test.each([
  ["the extensions", () => "../.codeagent/skills"],
  ["the project itself", () => ".."],
  ["git's folder", () => "../.git/hooks"],
  ["Plugseal's home", () => join(personalWorkspace().home, "store")],
  ["a folder outside", scratchFolder],
  ["itself", () => "skills"],
])("a skills folder that is linked to %s is refused", async (_name, targetOf) => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("tidy"));
  link(workspace.root, ".claude/skills", targetOf());
  expect((await refusal(linkAgent(workspace, "claude"))).code).toBe("unsafe-path");
  expect(hasDeliveries(workspace)).toBe(false);
});

test("a home inside an agent's folder is refused", async () => {
  const root = scratchFolder();
  vi.stubEnv("PLUGSEAL_HOME", join(root, ".agents/skills/state"));
  expect((await refusal(linkAgent(openWorkspace(root), "codex"))).message).toContain("overlaps");
});

test("the agents' folder and Plugseal's home may be links, beside one that dangles", async () => {
  const [agents, state] = [scratchFolder(), scratchFolder()];
  link(homedir(), ".agents", agents);
  link(homedir(), "state", state);
  link(agents, "skills/gone", "nowhere");
  vi.stubEnv("PLUGSEAL_HOME", join(homedir(), "state"));
  const personal = personalWorkspace();
  await install(personal, skillFolder("tidy"));
  await linkAgent(personal, "codex");
  expect(readdirSync(join(agents, "skills"))).toEqual(["gone", "tidy"]);
  expect((await syncDeliveries(personal)).steps).toEqual([]);
  await unlinkAgent(personal, "codex");
  expect(readdirSync(join(agents, "skills"))).toEqual(["gone"]);
});

test("one skills folder may be a link to the other, made before or after", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, "claude");
  await linkAgent(workspace, "codex");
  rmSync(join(workspace.root, ".claude/skills"), { recursive: true });
  link(workspace.root, ".claude/skills", "../.agents/skills");
  expect((await syncDeliveries(workspace)).steps).toEqual([]);
  await unlinkAgent(workspace, "codex");
  await install(workspace, skillFolder("sort"));
  expect(readdirSync(join(workspace.root, ".claude/skills"))).toEqual(["sort", "tidy"]);
});

test("links that appear later lead no write or removal out of the project", async () => {
  const workspace = scratchWorkspace();
  const outside = writeFiles(scratchFolder(), { "skills/tidy/SKILL.md": "Mine.", "a.json": "{}" });
  const before = contentsOf(outside);
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, "claude");
  rmSync(join(workspace.root, ".claude"), { recursive: true });
  rmSync(join(workspace.root, ".mcp.json"));
  link(workspace.root, ".claude", outside);
  link(workspace.root, ".mcp.json", join(outside, "a.json"));
  const steps = stepsOf(await syncDeliveries(workspace));
  expect(new Set(steps.map((step) => step.split(" ")[0]))).toEqual(new Set(["conflict"]));
  await unlinkAgent(workspace, "claude");
  expect(contentsOf(outside)).toEqual(before);
});

test("Personal follows dotfile links, and a folder that moved behind one", async () => {
  const workspace = personalWorkspace();
  const dotfiles = writeFiles(scratchFolder(), { "claude.json": "{}" });
  link(workspace.root, ".claude.json", join(dotfiles, "claude.json"));
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, "claude");
  expect(contentsOf(dotfiles)["claude.json"]).toContain("plugseal");
  expect(lstatSync(join(workspace.root, ".claude.json")).isSymbolicLink()).toBe(true);

  renameSync(join(workspace.root, ".claude"), join(dotfiles, "claude"));
  link(workspace.root, ".claude", join(dotfiles, "claude"));
  expect((await syncDeliveries(workspace)).steps).toEqual([]);
  await unlinkAgent(workspace, "claude");
  expect(contentsOf(dotfiles)).toEqual({ claude: null, "claude.json": "{}" });
});
