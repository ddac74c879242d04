// biome-ignore-all lint/suspicious/noTemplateCurlyInString: placeholders as manifests write them
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { enableInstalled } from "../../../testing/delivery.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { approveEntry, connect, connectApproved } from "../../../testing/servers/connect.ts";
import { oauthServer } from "../../../testing/servers/oauth.ts";
import { serverPlugin, unruly } from "../../../testing/servers/plugins.ts";
import { listen } from "../../../testing/servers/remote.ts";
import { install, refusal, scratchWorkspace, skillFolder } from "../../../testing/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { DriftQueue } from "../../delivery/drift.ts";
import { linkAgent, syncDeliveries } from "../../delivery/sync.ts";
import { vaultPath } from "../../state/vault/vault-file.ts";
import { setCredential } from "../credentials.ts";
import { disableExtensions, revokeBoundary } from "../disable.ts";
import { signIn } from "../sign-in.ts";
import { leaveOff, readQueue } from "./queue.ts";

const HOOKS = JSON.stringify({
  hooks: { SessionStart: [{ hooks: [{ type: "command", command: "echo hello" }] }] },
});

async function reasons(workspace: Workspace, known = {}) {
  const { waiting } = await readQueue(workspace, known);
  return waiting.map(({ reason, extension }) => `${reason} ${extension?.id ?? ""}`.trim());
}

test("drift and updates are listed worst first, and what is in order or disabled is not", async () => {
  const workspace = scratchWorkspace();
  for (const name of ["aged", "broken", "changed", "edited", "fine", "gone", "off"]) {
    await install(workspace, skillFolder(name));
  }
  await disableExtensions(workspace, ["off"]);
  await linkAgent(workspace, "claude");
  expect(await reasons(workspace)).toEqual([]);

  const skills = join(workspace.root, ".codeagent/skills");
  appendFileSync(join(skills, "changed/SKILL.md"), "More.");
  writeFileSync(join(skills, "broken/SKILL.md"), Buffer.from([0, 255]));
  rmSync(join(skills, "gone"), { recursive: true });
  appendFileSync(join(workspace.root, ".claude/skills/edited/SKILL.md"), "More.");
  const faults = ["changed changed", "invalid broken", "missing gone"];
  const outdated = [{ kind: "skill", id: "aged" }];
  expect(await reasons(workspace, { outdated })).toEqual([
    "edited edited",
    ...faults,
    "unsynced",
    "update aged",
  ]);
  await syncDeliveries(workspace);
  expect(await reasons(workspace)).toEqual(faults);
});

test("what a watcher's sync leaves undone gives the same queue as a new plan", async () => {
  const workspace = scratchWorkspace();
  writeFiles(workspace.root, { ".claude/skills/tidy/SKILL.md": "Mine." });
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, "claude");
  const drift = new DriftQueue(workspace, () => undefined);
  void drift.request();
  const steps = await drift.stepsLeft();
  expect(steps).toHaveLength(1);
  expect(await reasons(workspace, { steps })).toEqual(["conflict tidy"]);
  expect(await reasons(workspace)).toEqual(["conflict tidy"]);
  drift.forget();
  expect(await drift.stepsLeft()).toBeUndefined();
});

test("parts wait in plain words, until they are left off, and again once their bytes change", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, serverPlugin({ main: unruly() }, { "hooks/hooks.json": HOOKS }));
  const [wait] = (await readQueue(workspace)).waiting;
  expect(wait.message).toMatch(/he hook that runs when a session starts/);
  expect(wait.message).toMatch(/he server main/);
  expect(wait.message + hintText(wait.hint)).not.toMatch(/boundary|hook:|mcp:/);

  await leaveOff(workspace, ["kit"]);
  expect(await readQueue(workspace)).toMatchObject({ waiting: [], leftOff: [{ name: "kit" }] });

  writeFiles(workspace.root, { ".codeagent/plugins/kit/new.md": "New." });
  expect((await refusal(leaveOff(workspace, ["kit"]))).code).toBe("not-found");
  await enableInstalled(workspace, "kit");
  expect(await reasons(workspace)).toEqual(["parts kit"]);
});

test("a server waits for its value, and once it is revoked for nothing", async () => {
  const { workspace } = (await approveEntry({ ...unruly(), env: { TOKEN: "${TOKEN}" } })).sealed;
  const [wait] = (await readQueue(workspace)).waiting;
  expect(hintText(wait.hint)).toContain("credentials set plugin:kit main TOKEN");
  await setCredential(workspace, "kit", "main", "TOKEN", "a-long-value");
  expect(await reasons(workspace)).toEqual([]);

  await revokeBoundary(workspace, "kit", "mcp:main");
  expect(await readQueue(workspace)).toMatchObject({ waiting: [], leftOff: [{ name: "kit" }] });
});

test("a remote server waits for a sign-in and for a yes to its tools, and is not asked", async () => {
  const issuer = oauthServer();
  const { url } = await listen(issuer.handler);
  const server = await approveEntry({ type: "http", url: `${url}/mcp` });
  const { workspace } = server.sealed;
  expect(await reasons(workspace)).toEqual(["tools kit"]);
  expect(issuer.requests).toEqual([]);

  await refusal(connect(server));
  expect(await reasons(workspace)).toEqual(["sign-in kit"]);
  const show = (page: URL) => void fetch(page).then((reply) => reply.text());
  await signIn(workspace, "kit", undefined, { show });
  expect(await reasons(workspace)).toEqual(["tools kit"]);
  await connectApproved(server);
  expect(await reasons(workspace)).toEqual([]);
});

test("a required option waits once, and a damaged vault hides nothing else", async () => {
  const workspace = scratchWorkspace();
  const key = { type: "string", title: "API key", description: "A key.", sensitive: true };
  const manifest = { name: "kit", userConfig: { key: { ...key, required: true } } };
  const files = { ".claude-plugin/plugin.json": JSON.stringify(manifest) };
  await install(workspace, serverPlugin({}, files));
  await install(workspace, skillFolder("gone"));
  rmSync(join(workspace.root, ".codeagent/skills/gone"), { recursive: true });
  expect(await reasons(workspace)).toEqual(["missing gone", "value kit"]);

  const vault = vaultPath(workspace);
  writeFiles(dirname(vault), { [basename(vault)]: "{" });
  expect(await reasons(workspace)).toEqual(["invalid kit", "missing gone"]);
});
