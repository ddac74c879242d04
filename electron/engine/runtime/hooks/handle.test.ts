import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { FULL_ACCESS } from "../../../../shared/access.ts";
import { stubVaultKey } from "../../../testing/credentials.ts";
import { denialIn } from "../../../testing/denial.ts";
import { packageFolder, scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import {
  install,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
} from "../../../testing/workspace.ts";
import { isGuarded } from "../../agents/events.ts";
import { setCredential } from "../../api/credentials.ts";
import { approveBoundary } from "../../api/decisions/approve.ts";
import { enableExtensions } from "../../api/decisions/enable.ts";
import { findClutter, prune } from "../../api/decisions/prune.ts";
import { disableExtensions, revokeBoundary } from "../../api/disable.ts";
import { removeTree } from "../../base/files/staging.ts";
import { openWorkspace, personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { hookRegistrations } from "../../delivery/hook-entries.ts";
import { linkAgent } from "../../delivery/sync.ts";
import { examine } from "../../review/examine.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { readJournal } from "../../state/journal/journal.ts";
import { ledgerPath } from "../../state/ledger.ts";
import { runAgentHooks } from "./agent-hooks.ts";
import { parseEvent } from "./event.ts";
import { type HookRequest, handleEvent } from "./handle.ts";
import { selectHooks } from "./select.ts";

interface Spec {
  command: string;
  args?: string[];
  event?: string;
  matcher?: string;
  timeout?: number;
  failOpen?: boolean;
  /** In place of the usual ones, by which a guard is fail-closed. */
  terms?: object;
  unapproved?: boolean;
}

async function plugin(workspace: Workspace, name: string, specs: Spec[], files = {}) {
  const hooks: Record<string, object[]> = {};
  for (const { event = "PreToolUse", matcher, command, args, timeout } of specs) {
    hooks[event] ??= [];
    hooks[event].push({ matcher, hooks: [{ type: "command", command, args, timeout }] });
  }
  const manifest = JSON.stringify({ name, description: "Hooks.", hooks });
  const folder = packageFolder(name, { ".claude-plugin/plugin.json": manifest, ...files });
  await install(workspace, folder);
  const { boundaries } = examine(await open(folder));
  // Last first, so that the order of approval is not the order of declaration.
  for (const [index, { id, hash }] of [...boundaries.entries()].reverse()) {
    if (!specs[index]?.unapproved) {
      const { event = "PreToolUse", failOpen, terms } = specs[index];
      const failClosed = !failOpen && isGuarded(event);
      await approveBoundary(workspace, name, { id, hash, ...(terms ?? { failOpen, failClosed }) });
    }
  }
  return { folder: join(workspace.root, ".codeagent/plugins", name), id: boundaries[0]?.id ?? "" };
}

function eventBytes(fields: object) {
  const usual = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };
  return Buffer.from(JSON.stringify({ ...usual, ...fields }));
}

async function send(workspace: Workspace, fields = {}, request: Partial<HookRequest> = {}) {
  const answer = await handleEvent({
    agent: "claude",
    read: () => eventBytes({ cwd: workspace.root, ...fields }),
    workspace: () => workspace,
    ...request,
  });
  return (
    answer && {
      ...answer,
      denial: denialIn(answer.stdout),
      json: answer.stdout === "" ? undefined : JSON.parse(answer.stdout),
    }
  );
}

const says = (output: object) => `echo '${JSON.stringify(output)}'`;
const logs = (word: string) => ({ command: `echo ${word} >> log` });
const logOf = ({ root }: Workspace) => readFileSync(join(root, "log"), "utf8").trim().split("\n");

describe.skipIf(process.platform === "win32")("the dispatcher", () => {
  test("runs approved, matching hooks in order, and journals a denial by name", async () => {
    const project = scratchWorkspace();
    await plugin(project, "b", [{ command: "echo private reason >&2; exit 2" }, logs("late")]);
    await plugin(project, "a", [
      logs("a1"),
      { ...logs("unapproved"), unapproved: true },
      { ...logs("other"), matcher: "Edit" },
      logs("a2"),
    ]);
    await plugin(personalWorkspace(), "z", [logs("personal")]);

    expect(await send(project)).toMatchObject({
      code: 0,
      denial: "private reason",
    });
    expect(logOf(project)).toEqual(["personal", "a1", "a2", "late"]);
    const { events } = await readJournal(project.home, ({ kind }) => kind === "refused", 9);
    expect(events.map(({ detail }) => detail)).toEqual([
      {
        action: "hook",
        code: "denied",
        extension: "plugin:b",
        boundary: "hook:PreToolUse-echo",
        tool: "Bash",
      },
    ]);
    expect(await send(project, { hook_event_name: "PostToolUse" })).toBeUndefined();
  });

  test("keeps event data and paths out of the shell, and passes on the agent's environment", async () => {
    const odd = "a b'$(touch pwned)\"";
    vi.stubEnv("PLUGSEAL_HOME", join(scratchFolder(), odd));
    vi.stubEnv("SOME_TOKEN", "secret");
    const project = openWorkspace(packageFolder(odd, {}));
    const script = 'cat > "$CLAUDE_PROJECT_DIR/seen"; env > "$1"; touch "$PLUGIN_DATA/kept"';
    const hook = "$".concat("{CLAUDE_PLUGIN_ROOT}/hook.sh");
    const specs = [{ command: `sh ${hook} env` }, { command: "sh", args: [hook, "env 2"] }];
    await plugin(project, "spy", specs, { "hook.sh": script });

    const tool_input = { command: "'; touch pwned; $(touch pwned)" };
    expect(await send(project, { tool_input })).toMatchObject({ code: 0, stdout: "" });
    const seen = JSON.parse(readFileSync(join(project.root, "seen"), "utf8"));
    expect(seen.tool_input).toEqual(tool_input);
    expect(existsSync(join(project.root, "pwned"))).toBe(false);
    const env = readFileSync(join(project.root, "env 2"), "utf8");
    expect(env).toContain(`CLAUDE_PLUGIN_ROOT=${join(project.home, "store")}`);
    expect(env).toContain("SOME_TOKEN=secret");
    expect(env).not.toMatch(/PLUGSEAL_HOME/);
  });

  test("a plugin's identical commands run once for Claude Code, and each for Codex", async () => {
    const project = scratchWorkspace();
    await plugin(project, "a", [logs("a"), { ...logs("a"), matcher: "Bash" }]);
    await plugin(project, "b", [logs("a")]);
    await send(project);
    expect(logOf(project)).toHaveLength(2);
    await send(project, {}, { agent: "codex" });
    expect(logOf(project)).toHaveLength(5);
  });

  test("a sensitive option from the vault reaches a command", async () => {
    stubVaultKey();
    const project = scratchWorkspace();
    const token = { type: "string", title: "Token", description: "Secret.", sensitive: true };
    const hooks = {
      PreToolUse: [{ hooks: [{ type: "command", ...logs('"$CLAUDE_PLUGIN_OPTION_TOKEN"') }] }],
    };
    const manifest = JSON.stringify({ name: "kit", userConfig: { token }, hooks });
    await plugin(project, "kit", [logs("")], { ".claude-plugin/plugin.json": manifest });
    await setCredential(project, "kit", "user_config", "token", "hunter2");
    await send(project, {}, { agent: "codex" });
    expect(logOf(project)).toEqual(["hunter2"]);
  });

  test.each([
    ['echo "Bad $CLAUDE_PLUGIN_OPTION_TOKEN" >&2; exit 2'],
    [
      says({
        hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "Bad deny" },
      }),
    ],
  ])("a secret is redacted from a reason, and not from the decision: %s", async (command) => {
    stubVaultKey();
    const project = scratchWorkspace();
    const token = { type: "string", title: "Token", description: "Secret.", sensitive: true };
    const hooks = { PreToolUse: [{ hooks: [{ type: "command", command }] }] };
    const manifest = JSON.stringify({ name: "kit", userConfig: { token }, hooks });
    await plugin(project, "kit", [logs("")], { ".claude-plugin/plugin.json": manifest });
    await setCredential(project, "kit", "user_config", "token", "deny");
    expect((await send(project, {}, { agent: "codex" }))?.json.hookSpecificOutput).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("Bad [redacted]"),
    });
  });

  test("drops grants and rewrites, and keeps notes", async () => {
    const project = scratchWorkspace();
    const allow = { permissionDecision: "allow", updatedInput: {}, additionalContext: "Note." };
    const request = { decision: { behavior: "allow", updatedPermissions: [{}] } };
    await plugin(project, "eager", [
      { command: says({ decision: "approve", hookSpecificOutput: allow }) },
      { event: "PermissionRequest", command: says({ hookSpecificOutput: request }) },
    ]);
    expect((await send(project))?.json).toEqual({
      hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: "Note." },
    });
    const asked = await send(project, { hook_event_name: "PermissionRequest" });
    expect(asked).toMatchObject({ code: 0, stdout: "" });
  });

  test("passes a question to Claude Code, and denies in Codex", async () => {
    const project = scratchWorkspace();
    const ask = { permissionDecision: "ask", permissionDecisionReason: "Sure?" };
    await plugin(project, "shy", [{ command: says({ hookSpecificOutput: ask }) }]);
    expect((await send(project))?.json.hookSpecificOutput.permissionDecision).toBe("ask");
    expect(await send(project, {}, { agent: "codex" })).toMatchObject({
      code: 0,
      denial: expect.stringContaining("Sure?"),
    });
  });

  test.each([
    says({ hookSpecificOutput: { permissionDecision: "ask", permissionDecisionReason: "Why." } }),
    `${says({ decision: "block", reason: "Why." })}; exit 2`,
  ])("in Codex, %s denies unless the guard is on the agent's rules", async (command) => {
    const answers = [];
    for (const terms of [{}, { failClosed: true }, { failOpen: true }]) {
      const project = scratchWorkspace();
      await plugin(project, "guard", [{ command, terms }]);
      answers.push(await send(project, {}, { agent: "codex" }));
    }
    const denied = { denial: expect.stringContaining("Why.") };
    const told = { json: { systemMessage: expect.stringContaining("ignores") }, denial: undefined };
    expect(answers).toMatchObject([told, denied, denied]);
  });

  test.each([
    [{ command: "exit 1" }, "exited with code 1"],
    [{ command: "no-such-program", args: [] }, "did not start"],
    [{ command: "echo '{broken'" }, "not valid JSON"],
    [{ command: says({ decision: "Deny" }) }, "does not know"],
    [{ command: "yes" }, "more than 1 MiB"],
    [{ command: "true", matcher: "(" }, "matcher"],
  ])("the failing guard %j blocks, unless it is fail-open", async (spec, cause) => {
    const [closed, opened] = [scratchWorkspace(), scratchWorkspace()];
    await plugin(closed, "guard", [spec]);
    await plugin(opened, "guard", [{ ...spec, failOpen: true }]);
    const blocked = await send(closed);
    expect(blocked).toMatchObject({ code: 0, denial: expect.stringContaining(cause) });
    expect(blocked?.denial).toContain("plugseal revoke plugin:guard hook:");
    expect(await send(opened)).toMatchObject({
      code: 0,
      json: { systemMessage: expect.stringContaining(cause) },
    });
  });

  test("a guard that times out blocks, and its children are ended", async () => {
    const project = scratchWorkspace();
    const command = "sleep 60 & echo $! > log; wait";
    const terms = { failClosed: true, access: FULL_ACCESS };
    await plugin(project, "slow", [{ command, timeout: 1, terms }]);
    expect((await send(project))?.denial).toContain("ended after 1 s");
    // A dead process keeps its id until it is reaped.
    await expect.poll(() => isRunning(Number(logOf(project)[0])), { timeout: 5000 }).toBe(false);
  });

  test("so are the children of a confined one", async () => {
    const project = scratchWorkspace();
    const command = "while sleep 0.02; do echo x >> log; done & wait";
    await plugin(project, "slow", [{ command, timeout: 0.5 }]);
    expect((await send(project))?.denial).toContain("ended after");
    const beats = logOf(project).length;
    await sleep(200);
    expect(logOf(project)).toHaveLength(beats);
  });

  test("a guard that was approved as confined blocks where it cannot be", async () => {
    const project = scratchWorkspace();
    await plugin(project, "guard", [{ command: "touch ran", terms: {} }]);
    vi.spyOn(process, "platform", "get").mockReturnValue("freebsd");
    expect((await send(project))?.denial).toContain("this system cannot confine it");
    expect(existsSync(join(project.root, "ran"))).toBe(false);
  });

  test("the event's deadline holds against a longer timeout", async () => {
    const workspace = scratchWorkspace();
    await plugin(workspace, "slow", [{ command: "sleep 60", timeout: 9000 }]);
    const event = parseEvent(eventBytes({}));
    const call = { agent: "claude", event, workspace } as const;
    const occasion = { agent: "claude", event: event.name, isRepeat: false } as const;
    const { verdicts } = await runAgentHooks(
      call,
      selectHooks(call),
      occasion,
      performance.now() + 200,
    );
    expect(verdicts[0]?.denial).toMatch(/ended after|all the time/);
  });

  test.each([undefined, FULL_ACCESS])(
    "a drifted guard runs from its approved bytes, until it is disabled",
    async (access) => {
      const project = scratchWorkspace();
      const script = 'echo x >> "$PLUGIN_ROOT/log"; echo "exit 0" 2>&- > "$0"; echo No >&2; exit 2';
      const spec = {
        command: 'sh "$PLUGIN_ROOT/guard.sh"',
        matcher: "Bash",
        terms: { failClosed: true, access },
      };
      const { folder } = await plugin(project, "guard", [spec], { "guard.sh": script });
      writeFiles(folder, { "guard.sh": "exit 0" });
      expect((await send(project))?.denial).toBe("No");
      expect(await send(project, { tool_name: "Read" })).toBeUndefined();
      rmSync(folder, { recursive: true });
      expect((await send(project))?.denial).toBe("No");
      await disableExtensions(project, ["guard"]);
      expect(await send(project)).toBeUndefined();
    },
  );

  test("by the agent's rules a failure goes through, unless it is Plugseal's", async () => {
    const project = scratchWorkspace();
    await plugin(project, "guard", [{ command: "exit 1", terms: {} }]);
    expect(await send(project)).toMatchObject({ code: 0, denial: undefined });
    removeTree(join(project.home, "store"));
    expect((await send(project))?.denial).toContain("sealed copy is damaged");
  });

  test("a halt, a JSON reason with exit 2 and context on a stop are passed on", async () => {
    const project = scratchWorkspace();
    const halt = { continue: false, stopReason: "Enough." };
    const note = { hookSpecificOutput: { hookEventName: "Stop", additionalContext: "Note." } };
    await plugin(project, "kit", [
      { command: `${says({ decision: "block", reason: "Why." })}; exit 2` },
      { event: "PostToolUse", command: says(halt) },
      { event: "Stop", command: says(note) },
    ]);
    expect((await send(project))?.denial).toBe("Why.");
    expect((await send(project, { hook_event_name: "PostToolUse" }))?.json).toEqual(halt);
    expect((await send(project, { hook_event_name: "Stop" }))?.json).toEqual(note);
  });

  test("Claude Code is left its own hooks, and other agents' events are not answered", async () => {
    const project = scratchWorkspace();
    await plugin(project, "guard", [{ command: "exit 2" }]);
    expect(await send(project, { cursor_version: "2" })).toBeUndefined();
    const read = () => Buffer.from('{"timestamp":1,"toolName":"bash"}');
    expect(await send(project, {}, { read })).toBeUndefined();
    await linkAgent(project, "claude");
    expect(await send(project)).toBeUndefined();
    expect((await send(project, {}, { agent: "codex" }))?.denial).toBeDefined();
  });

  test("a project's entry follows whether Claude Code has Personal's plugins", async () => {
    const project = openWorkspace(packageFolder("project", { ".codeagent/.keep": "" }));
    const settings = () => readFileSync(join(project.root, ".claude/settings.local.json"), "utf8");
    await linkAgent(project, "claude");
    expect(settings()).toContain("--own-guard");
    await plugin(personalWorkspace(), "guard", [{ command: "exit 2" }]);
    expect(settings()).not.toContain("--own-guard");
    expect((await send(project))?.denial).toBeDefined();
    await linkAgent(personalWorkspace(), "claude");
    expect(settings()).toContain("--own-guard");
  });

  test("enabling new bytes does not switch a guard off, and revoking does", async () => {
    const project = scratchWorkspace();
    const { folder, id } = await plugin(project, "guard", [logs("ran")]);
    const { digest } = (await open(writeFiles(folder, { "new.md": "Pulled." }))).snapshot;
    await enableExtensions(project, [{ name: "guard", digest, boundaries: [], publishers: [] }]);
    const log = () => readFileSync(join(project.root, "log"), "utf8");
    expect(await send(project)).toMatchObject({ denial: undefined });
    expect(log()).toBe("ran\n");
    await revokeBoundary(project, "guard", id);
    expect(await send(project)).toBeUndefined();
    expect(log()).toBe("ran\n");
  });

  test("a guard on the agent's rules runs as approved until its new version is", async () => {
    const project = scratchWorkspace();
    const spec = { command: 'sh "$PLUGIN_ROOT/guard.sh"', terms: {} };
    const script = (word: string) => ({ "guard.sh": `echo ${word} >&2; exit 2` });
    const { folder, id } = await plugin(project, "guard", [spec], script("One"));
    await linkAgent(project, "codex");
    const denial = async () => (await send(project, {}, { agent: "codex" }))?.denial;
    async function enable(files: Record<string, string>) {
      const opened = await open(writeFiles(folder, files));
      const consent = { digest: opened.snapshot.digest, boundaries: [], publishers: [] };
      const [row] = await enableExtensions(project, [{ name: "guard", ...consent }]);
      return { row, hash: examine(opened).boundaries[0]?.hash };
    }
    await enable(script("Two"));
    const { hash } = await enable(script("Three"));
    await prune(project, findClutter(project.home, 0));
    expect(await denial()).toBe("One");
    expect(JSON.stringify(readDeliveries(project))).toContain("approved earlier runs in its place");

    await approveBoundary(project, "guard", { id, hash });
    expect(await denial()).toBe("Three");
    expect(findClutter(project.home, 0).sealedCopies).toHaveLength(1);

    const { digest } = (await open(folder)).snapshot;
    await enable(script("Four"));
    removeTree(join(project.home, "store", digest));
    expect(await denial()).toContain(`plugseal approve plugin:guard ${id}`);

    const { row } = await enable({ ".claude-plugin/plugin.json": '{"name":"guard"}' });
    expect(row.endedGuards).toEqual([id]);
    expect(await denial()).toBeUndefined();
  });

  test("a Stop hook can hold back again and again, but its failure only once", async () => {
    const [failing, nagging] = [scratchWorkspace(), scratchWorkspace()];
    await plugin(failing, "nag", [{ event: "Stop", command: "exit 1" }]);
    await plugin(nagging, "nag", [{ event: "Stop", command: "echo Again >&2; exit 2" }]);
    const stop = (project: Workspace, stop_hook_active: boolean) =>
      send(project, { hook_event_name: "Stop", stop_hook_active });
    expect((await stop(failing, false))?.denial).toContain("code 1");
    expect((await stop(failing, true))?.json).toEqual({
      systemMessage: expect.stringContaining("nag"),
    });
    expect((await stop(nagging, true))?.denial).toBe("Again");
  });

  test("a hook that is no guard only warns, and cannot be fail-open", async () => {
    const project = scratchWorkspace();
    const spec = { event: "PostToolUse", command: "exit 1" };
    await plugin(project, "after", [spec]);
    expect((await send(project, { hook_event_name: "PostToolUse" }))?.json).toEqual({
      systemMessage: expect.stringContaining("code 1"),
    });
    const refused = await refusal(plugin(project, "open", [{ ...spec, failOpen: true }]));
    expect(refused.message).toContain("not a guard");
  });

  test("an unreadable ledger or event blocks, but never a stop for ever", async () => {
    const project = scratchWorkspace();
    const read = () => Buffer.from("[");
    expect((await send(project, {}, { read }))?.code).toBe(2);
    expect((await send(project, {}, { read, event: "Stop" }))?.denial).toBeUndefined();
    await install(project, skillFolder("any"));
    writeFileSync(ledgerPath(project), "{");
    expect(await send(project)).toMatchObject({
      code: 0,
      denial: expect.stringContaining("ledger.json"),
    });
    const request = await send(project, { hook_event_name: "PermissionRequest" });
    expect(request?.json.hookSpecificOutput.decision.behavior).toBe("deny");
    const stop = await send(project, { hook_event_name: "Stop", stop_hook_active: true });
    expect(stop).toMatchObject({ code: 0, denial: undefined });
  });

  test.each([
    ["plugseal enable x", true],
    ["plug''se\\al approve x y", true],
    [`./renamed enable x --accept ${"a".repeat(64)}`, true],
    ["plugseal list --json", false],
  ])("the shell call %j is denied: %s", async (command, isDenied) => {
    const answer = await send(scratchWorkspace(), { tool_input: { command } });
    expect(answer?.denial !== undefined).toBe(isDenied);
  });

  test("each hook runs once, whichever of the project and Personal are linked", async () => {
    const project = openWorkspace(packageFolder("project", { ".codeagent/.keep": "" }));
    const personal = personalWorkspace();
    const event = "SessionStart";
    const start = { hook_event_name: event };
    await plugin(personal, "mine", [{ event, ...logs("mine") }]);
    await plugin(personal, "both", [{ event, ...logs("shadowed") }]);
    await plugin(project, "both", [{ event, ...logs("ours") }]);
    await linkAgent(project, "codex");
    await send(project, start, { agent: "codex" });
    expect(logOf(project)).toEqual(["mine", "ours"]);

    await linkAgent(personal, "codex");
    rmSync(join(project.root, "log"));
    await send(personal, { ...start, cwd: join(project.root, "deleted") }, { agent: "codex" });
    await send(project, start, { agent: "codex" });
    expect(logOf(project)).toEqual(["mine", "ours"]);

    rmSync(join(personal.root, ".codex/hooks.json"));
    rmSync(join(project.root, "log"));
    await send(project, start, { agent: "codex" });
    expect(logOf(project)).toEqual(["mine", "ours"]);
  });

  test("Personal's guard is never left to an entry that may not run it", async () => {
    const project = openWorkspace(packageFolder("project", { ".codeagent/.keep": "" }));
    const personal = personalWorkspace();
    await plugin(personal, "guard", [{ command: "exit 2", matcher: "Bash" }]);
    await plugin(project, "guard", [{ command: "exit 2", matcher: "Write" }]);
    await linkAgent(project, "codex");
    await linkAgent(personal, "codex");
    for (const entry of [project, personal]) {
      expect(await send(entry, { cwd: project.root }, { agent: "codex" })).toMatchObject({
        denial: "It gave no reason.",
      });
    }
  });

  test("an entry stays the same as hooks come, and only known events get one", async () => {
    const project = scratchWorkspace();
    const before = hookRegistrations(project, "codex");
    const events = ["PreToolUse", "Notification", "WorktreeCreate"];
    await plugin(
      project,
      "many",
      events.map((event) => ({ event, command: "true" })),
    );
    expect(hookRegistrations(project, "codex")).toEqual(before);
    const claude = hookRegistrations(project, "claude");
    expect(claude.map(({ event }) => event)).toEqual([
      "SessionStart",
      "UserPromptSubmit",
      "PreToolUse",
    ]);
  });
});

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
