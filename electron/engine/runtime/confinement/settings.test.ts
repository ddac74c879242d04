import { symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { accessLines, DEFAULT_ACCESS, withSettings } from "../../../../shared/access.ts";
import { hintText } from "../../../../shared/hint.ts";
import { project } from "../../../testing/built-in-tools.ts";
import { KINDS } from "../../../testing/closed/kinds.ts";
import { type Attempt, fakes, loopback } from "../../../testing/closed/targets.ts";
import { underRules } from "../../../testing/policy.ts";
import { installProgram, startRuntime } from "../../../testing/programs.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { approveBoundary } from "../../api/decisions/approve.ts";
import { reviewNamed } from "../../api/review.ts";
import { accessSettings, guardSettings } from "../../trust/policy/access-settings.ts";
import { permissionsOverview } from "../../trust/policy/overview.ts";
import { approveRules, reviewRules } from "../../trust/policy/project-rules.ts";

const OFFLINE = "[sandbox_workspace_write]\nnetwork_access = false\n";
const READ_ONLY = 'sandbox_mode = "read-only"\n';
const FULL = 'sandbox_mode = "danger-full-access"\n';

function roots(...paths: unknown[]) {
  return `[sandbox_workspace_write]\nwritable_roots = ${JSON.stringify(paths)}\n`;
}

function manage(policy: object) {
  const folder = writeFiles(scratchFolder(), { "policy.json": JSON.stringify(policy) });
  vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", folder);
}

test("a project's writable roots wait for a yes, and until then only take from the user's", async () => {
  const [notes, key] = fakes(homedir(), "notes/a .ssh/key") as [string, string];
  const { workspace, policy } = underRules(roots("~/notes"), { "config.toml": roots(notes, key) });
  expect(accessSettings(policy.current()).writableRoots).toEqual([notes]);
  const { digest, loosens } = reviewRules(workspace, "config.toml");
  expect(loosens).toEqual([`changes to ${key} by confined code`]);
  await approveRules(workspace, "config.toml", digest);
  expect(accessSettings(policy.current()).writableRoots).toEqual([notes, key]);

  const clone = underRules("", { "config.toml": FULL + roots(key) });
  expect(accessSettings(clone.policy.current())).toEqual({ writableRoots: [] });
});

test("a root that is no plain place opens nothing, and is listed", () => {
  fakes(homedir(), ".ssh/key");
  symlinkSync(".ssh", join(homedir(), "link"));
  const { workspace } = underRules(roots("relative", 7, "~/absent", "~/link", "/", "~/.plugseal"));
  const { writableRoots, notEnforced, problems } = permissionsOverview(workspace);
  expect([writableRoots, problems, notEnforced.length]).toEqual([[], [], 6]);
});

test("a managed policy narrows files and flags, and widens nothing", () => {
  const [notes, key] = fakes(homedir(), "notes/a .ssh/key");
  manage({ sandbox_mode: "danger-full-access", network_access: true, writable_roots: [key] });
  expect(accessSettings(underRules(READ_ONLY + OFFLINE).policy.current())).toMatchObject({
    readOnly: expect.stringContaining("config.toml:1"),
    offline: expect.stringContaining("config.toml:3"),
    writableRoots: [],
  });
  manage({ sandbox_mode: "workspace-write", network_access: false, writable_roots: ["~/notes"] });
  const { policy } = underRules(roots(notes, key), {}, { sandbox: "danger-full-access" });
  expect(policy.current().modes.sandboxMode.value).toBe("workspace-write");
  expect(accessSettings(policy.current())).toEqual({
    offline: expect.stringContaining("policy.json"),
    writableRoots: [notes],
  });
});

test.each([READ_ONLY + OFFLINE, "= broken"])("a clone's %j narrows all but a guard", (text) => {
  const effective = underRules("", { "config.toml": text }).policy.current();
  const wide = { ...DEFAULT_ACCESS, network: false, hosts: ["example.com"], write: ["/notes"] };
  expect(withSettings(wide, accessSettings(effective))).toEqual({
    ...DEFAULT_ACCESS,
    network: false,
    read: ["/notes"],
  });
  expect(withSettings(wide, guardSettings(effective))).toEqual(wide);
});

describe.runIf(process.platform === "linux")("confined code", () => {
  test("gets what the settings say, and its review says the same", async () => {
    const workspace = scratchWorkspace();
    const probe = await KINDS.localTool(workspace);
    const [notes, key] = fakes(homedir(), "notes/a .ssh/key");
    const [inProject, inNotes, network] = [
      ["write", join(workspace.root, "file")],
      ["write", notes],
      await loopback(),
    ] as [Attempt, Attempt, Attempt];
    async function under(settings: string) {
      writeFiles(workspace.home, { "config.toml": settings });
      const { confinement } = (await reviewNamed(workspace, "kit")).review.boundaries[0]!;
      const words = accessLines(confinement!).map(({ text }) => text);
      return [await probe([inProject, inNotes, network, ["read", key]]), words.join(" ")];
    }
    expect(await under(`${roots("~/notes")}network_access = false`)).toEqual([
      [inProject, inNotes],
      expect.stringMatching(/It has no network.*also change \S+notes, by writable_roots/),
    ]);
    expect(await under(READ_ONLY + roots("~/notes"))).toEqual([
      [network],
      expect.stringMatching(/^Confined: it can read this project, (?!.*notes)/),
    ]);
    expect((await under(FULL + OFFLINE))[0]).toEqual([inProject, network]);
  });

  test("that is native is told the step, which starts it anew, and never runs unconfined", async () => {
    const workspace = scratchWorkspace();
    const [notes] = fakes(homedir(), "notes/a") as [string];
    const node = `import fs from "node:fs";
      const sum = ([path]) => ({ data: path ? fs.writeFileSync(path, "") ?? "done" : "idle" });
      export default { protocol: 1, init() {}, shutdown() {}, commands: { sum } };`;
    await installProgram(workspace, { node });
    const { command } = startRuntime(workspace);
    const { hint } = await refusal(command("tally", "sum", [notes]));
    expect(hintText(hint)).toMatch(/approve plugin:tally native-code --allow-write <path>$/);

    expect(await command("tally", "sum")).toBe("idle");
    const { id, hash } = (await reviewNamed(workspace, "tally")).review.boundaries[0]!;
    const access = { ...DEFAULT_ACCESS, write: [notes] };
    await approveBoundary(workspace, "tally", { id, hash, access });
    expect(await command("tally", "sum", [notes])).toBe("done");

    const later = startRuntime(workspace);
    vi.spyOn(process, "platform", "get").mockReturnValue("freebsd");
    expect((await refusal(later.command("tally", "sum"))).message).toContain(
      "approved as confined",
    );
  });

  test("in the shell is told the step, and the user where there is no confinement", async () => {
    const { refused, prepare, root } = project({ ".git/config": "" });
    const input = { command: "echo x > .git/config" };
    expect(hintText((await refused("bash", input)).hint)).toMatch(/confined.*writable_roots/);
    expect(prepare("bash", input).warnings).toEqual([]);

    vi.spyOn(process, "platform", "get").mockReturnValue("freebsd");
    expect(prepare("bash", input).warnings).toEqual([expect.stringMatching(/^Not confined/)]);
    writeFiles(root, { ".cortex/config.toml": OFFLINE });
    expect((await refused("bash", input)).message).toContain("cannot hold a command to");
  });
});
