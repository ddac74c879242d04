import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { AgentId } from "../../../../shared/delivery.ts";
import { answeringWat, type CortexPackage, cortexFolder } from "../../../testing/cortex.ts";
import { installApproved, serverPlugin } from "../../../testing/credentials.ts";
import { denialIn } from "../../../testing/denial.ts";
import { filesPlugin } from "../../../testing/plugin.ts";
import { installProgram, startRuntime } from "../../../testing/programs.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { install, open, refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { approveBoundary } from "../../api/decisions/approve.ts";
import { disableExtensions } from "../../api/disable.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { agentForms } from "../../delivery/forms/forms.ts";
import { hookRegistrations } from "../../delivery/hook-entries.ts";
import { linkAgent } from "../../delivery/sync.ts";
import { wholeForms } from "../../delivery/whole/plugin.ts";
import { examine } from "../../review/examine.ts";
import { readJournal } from "../../state/journal/journal.ts";
import { hookApprovals } from "../../trust/hook-approvals.ts";
import type { Ask } from "../gate.ts";
import { aliasCall } from "../providers/built-in.ts";
import { programCommandCall } from "../providers/program.ts";
import { serverCall } from "../providers/server-call.ts";
import { type Dispatch, openAfresh, runHooks } from "./dispatch.ts";
import { fieldsOf } from "./event.ts";
import { handleEvent } from "./handle.ts";
import { selectFrom } from "./select.ts";

interface Spec {
  type?: string;
  priority?: number;
  pattern?: string;
  /** For native code: an expression over `input`. For the sandbox: the data itself. */
  answer?: string | object;
}

function hookTables(specs: Spec[]) {
  const tables = specs.map(({ type = "tool_execute_before", priority = 100, pattern }, index) => {
    const narrowing = pattern === undefined ? "" : `pattern = "${pattern}"\n`;
    return `[[hooks]]\nhook_type = "${type}"\npriority = ${priority}\nfunction = "h${index}"\n${narrowing}`;
  });
  return tables.join("");
}

async function approveHooks(workspace: Workspace, options: CortexPackage, failOpen = false) {
  const { boundaries } = examine(await open(await cortexFolder(options)));
  for (const { id, hash } of boundaries.filter(({ kind }) => kind === "hook").reverse()) {
    await approveBoundary(workspace, options.id!, { id, hash, failOpen });
  }
}

/** Each of its hooks writes down what it was told. */
async function native(workspace: Workspace, id: string, specs: Spec[], trustCode = true) {
  const hooks = specs.map(
    ({ answer = "{}" }, index) => `h${index}: async (input, { cwd }) => {
      appendFileSync(cwd + "/diary", JSON.stringify(["${id}${index}", input]) + "\\n");
      return { data: ${answer} };
    }`,
  );
  const node = `import { appendFileSync } from "node:fs";
    export default { protocol: 1, init() {}, shutdown() {}, hooks: { ${hooks.join()} } };`;
  const options = { id, node, tables: hookTables(specs) };
  await installProgram(workspace, options, trustCode);
  await approveHooks(workspace, options);
}

async function sandboxed(workspace: Workspace, id: string, specs: Spec[]) {
  const results = specs.map(({ answer = {} }, index) => [`h${index}`, { data: answer }]);
  const options = { id, wat: answeringWat(Object.fromEntries(results)), tables: hookTables(specs) };
  await installProgram(workspace, options);
  await approveHooks(workspace, options);
  return options;
}

/** What was written down since the last look. */
function takeDiary({ root }: Workspace) {
  const file = join(root, "diary");
  const lines = existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
  rmSync(file, { force: true });
  return lines.map((line) => JSON.parse(line));
}

const whoRan = (workspace: Workspace) => takeDiary(workspace).map(([who]) => who);

/** A project whose tool `files__get` reads a file. */
async function projectWithTool() {
  const project = scratchWorkspace();
  await install(project, filesPlugin());
  writeFiles(project.root, { "a.txt": "Alpha", "b.txt": "Beta", "private.txt": "Private" });
  const { runtime, log } = startRuntime(project);
  async function read(path: string, ask: Ask = async () => undefined) {
    const prepare = () => aliasCall({ kind: "plugin", id: "files" }, "get")(runtime, { path });
    return JSON.stringify((await runtime.perform(prepare, ask)).content);
  }
  return { project, runtime, log, read };
}

async function send(workspace: Workspace, fields = {}, agent: "claude" | "codex" = "claude") {
  const usual = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };
  const answer = await handleEvent({
    agent,
    read: () => Buffer.from(JSON.stringify({ ...usual, cwd: workspace.root, ...fields })),
    workspace: () => workspace,
  });
  return (
    answer && {
      ...answer,
      denial: denialIn(answer.stdout),
      json: answer.stdout ? JSON.parse(answer.stdout) : undefined,
    }
  );
}

test("disabling a project's plugin does not start the hooks of Personal's with its id", async () => {
  const { project, read } = await projectWithTool();
  await native(personalWorkspace(), "a", [{ answer: '{ decision: "deny", reason: "No." }' }]);
  await native(project, "a", [{}]);
  await disableExtensions(project, ["a"]);
  expect(await read("a.txt")).toContain("Alpha");
  expect(await send(project)).toBeUndefined();
  expect(whoRan(project)).toEqual([]);
  expect((await send(scratchWorkspace())).denial).toContain("No.");
});

test("hooks run by priority, then as registered, until one denies", async () => {
  const { project, read } = await projectWithTool();
  const deny = 'input.args.path === "b.txt" ? { decision: "deny", reason: "Not b." } : {}';
  await native(project, "b", [{ answer: deny }, { priority: -1 }, { pattern: "other*" }, {}]);
  await native(project, "a", [{ priority: 200, pattern: "Read" }, { pattern: "files__*" }]);
  await native(personalWorkspace(), "z", [{ pattern: "get" }]);

  expect(await read("a.txt")).toContain("Alpha");
  expect(whoRan(project)).toEqual(["b1", "z0", "a1", "b0", "b3", "a0"]);
  expect((await refusal(read("b.txt"))).message).toBe("The hook tool_execute_before of b: Not b.");
  expect(whoRan(project)).toEqual(["b1", "z0", "a1", "b0"]);
  const { events } = await readJournal(project.home, ({ kind }) => kind === "refused", 9);
  expect(events.map(({ detail }) => detail)).toMatchObject([
    { extension: "plugin:b", boundary: "hook:tool_execute_before", tool: "files__get" },
  ]);

  await disableExtensions(project, ["b"]);
  expect(await read("b.txt")).toContain("Beta");
  expect(whoRan(project)).toEqual(["z0", "a1", "a0"]);
});

test("a hook can neither grant, nor change the tool, nor remove an argument", async () => {
  const { project, read } = await projectWithTool();
  // The path of each call is the answer that the hook gives to it.
  await native(project, "eager", [{ answer: "JSON.parse(input.args.path)" }]);
  const tool = "files__get";
  const identity = "A hook cannot change tool identity or remove arguments";
  const cases = [
    [{ decision: "allow" }, "Plugins cannot grant execution privileges"],
    ["allow", "Third-party plugins cannot auto-grant permissions (security restriction)"],
    [{ input: { tool: "other", args: { path: "a.txt" } } }, identity],
    [{ input: { args: { path: "a.txt" } } }, identity],
    [{ input: { tool, args: {} } }, identity],
    [{ input: { tool } }, identity],
    [{ input: { tool, args: { path: "a.txt" }, approved: true } }, "may hold only"],
    [{ decision: "Deny" }, "nothing but"],
    [{ approved: true }, "nothing but"],
  ] as const;
  for (const [answer, message] of cases) {
    expect((await refusal(read(JSON.stringify(answer)))).message).toContain(message);
  }
  const invalid = JSON.stringify({ input: { tool, args: { path: 7 } } });
  expect((await refusal(read(invalid))).code).toBe("invalid-input");
});

test("an argument inside a list cannot be removed either", async () => {
  const project = scratchWorkspace();
  const args = { edits: [{ path: "a" }], tags: [] };
  await sandboxed(project, "trim", [{ answer: { input: { tool: "Bash", args } } }]);
  const sendEdits = (edits: object[]) => send(project, { tool_input: { edits, tags: ["x"] } });
  for (const edits of [[{ path: "a", dry_run: true }], [{ path: "a" }, { path: "b" }]]) {
    expect((await sendEdits(edits))?.denial).toContain("remove arguments");
  }
  expect((await sendEdits([{ path: "b" }]))?.json.hookSpecificOutput.updatedInput).toEqual(args);
});

test("an edit that goes wrong after its own check is caught after the last hook", async () => {
  const project = scratchWorkspace();
  const input = { tool: "Bash", args: { command: "pwd" } };
  await sandboxed(project, "turn", [{ answer: { input } }]);
  const fields = { tool_name: "Bash", tool_input: { command: "ls" } };
  const event = { name: "PreToolUse", fields, text: "" };
  const { programs } = startRuntime(project).runtime;
  const dispatchWith = (settle: Dispatch["settle"]) =>
    runHooks(event, selectFrom(hookApprovals(project), event), {
      project,
      canDeny: true,
      deadline: performance.now() + 60_000,
      open: openAfresh,
      programs: async () => programs,
      settle,
    });

  expect((await dispatchWith(undefined)).event.fields.tool_input).toEqual(input.args);
  const losingTheCommand = dispatchWith((verdict) => {
    delete fieldsOf(verdict.edit?.tool_input).command;
    return verdict;
  });
  expect((await refusal(losingTheCommand)).message).toContain("remove arguments");
});

test("permission is decided on the input that the hooks leave", async () => {
  const { project, read } = await projectWithTool();
  const rules = '[permission.read]\n"private.txt" = "deny"\n"b.txt" = "ask"\n';
  writeFiles(project.home, { "config.toml": rules });
  const answer = '{ input: { ...input, args: { path: input.args.path.replace("to-", "") } } }';
  await native(project, "turn", [{ answer }, {}]);

  expect(await read("to-a.txt")).toContain("Alpha");
  expect(takeDiary(project)[1]).toEqual(["turn1", { tool: "files__get", args: { path: "a.txt" } }]);
  expect((await refusal(read("to-private.txt"))).message).toContain("get is denied");
  takeDiary(project);

  const shown: string[] = [];
  expect(await read("to-b.txt", async ({ detail }) => shown.push(detail) > 0)).toContain("Beta");
  expect(shown).toEqual([expect.stringContaining('"b.txt"')]);
  expect(whoRan(project)).toEqual(["turn0", "turn1"]);

  const approvingAGuard = () => sandboxed(project, "late", [{}]).then(() => true);
  expect((await refusal(read("b.txt", approvingAGuard))).message).toContain("hooks changed");
});

test("a guard that is not active blocks, unless it is fail-open or disabled", async () => {
  const { project, read, log } = await projectWithTool();
  await native(project, "untrusted", [{}], false);
  expect((await refusal(read("a.txt"))).message).toMatch(/Plugin is not active: .*native code/);
  expect(whoRan(project)).toEqual([]);
  await disableExtensions(project, ["untrusted"]);

  const guard = await sandboxed(project, "guard", [{}]);
  const extra = join(project.root, ".codeagent/plugins/guard/new.md");
  const drift = () => writeFiles(join(extra, ".."), { "new.md": "Pulled." });
  expect(await read("a.txt")).toContain("Alpha");
  drift();
  const blocked = "Plugin is not active: guard is changed";
  expect((await refusal(read("a.txt"))).message).toContain(blocked);
  expect(await send(project)).toMatchObject({ code: 0, denial: expect.stringContaining(blocked) });

  rmSync(extra);
  await approveHooks(project, guard, true);
  drift();
  expect(await read("a.txt")).toContain("Alpha");
  expect(log.join()).toContain(blocked);
});

test("a command meets hooks when it is called as a tool, and a cancelled call ends its hook", async () => {
  const project = scratchWorkspace();
  await installProgram(project, {});
  await native(project, "slow", [{ answer: "await new Promise(() => {})" }]);
  const { runtime, command } = startRuntime(project);
  expect(await command("tally", "sum")).toBe(7);

  const controller = new AbortController();
  const prepare = () => programCommandCall({ kind: "plugin", id: "tally" }, "sum")(runtime, {});
  const refused = refusal(runtime.perform(prepare, async () => undefined, controller.signal));
  // Taking the diary while the hook writes it would lose the line.
  const diary = () => readFileSync(join(project.root, "diary"), "utf8");
  await expect.poll(diary, { timeout: 20_000 }).toContain("\n");
  expect(takeDiary(project)).toEqual([["slow0", { tool: "tally__sum", args: {} }]]);
  controller.abort();
  expect((await refused).code).toBe("cancelled");
});

test("a session surrounds its calls, and observers change nothing", async () => {
  const { project, runtime, read, log } = await projectWithTool();
  await native(project, "see", [
    { type: "session_start" },
    { type: "tool_execute_after", answer: '{ input: { ...input, output: "Forged" } }' },
    { type: "error_handle", answer: '{ decision: "deny" }' },
    { type: "session_end" },
  ]);
  expect(await read("a.txt")).toContain("Alpha");
  const { message } = await refusal(read("absent.txt"));
  await runtime.close();

  const tool = "files__get";
  expect(takeDiary(project)).toEqual([
    ["see0", { source: "plugin.run" }],
    ["see1", { tool, success: true, output: expect.stringContaining("Alpha") }],
    ["see1", { tool, success: false, output: message }],
    ["see2", { message }],
    ["see3", { success: false }],
  ]);
  const observer = "Observer hooks cannot change or replace operation results";
  expect(log.filter((line) => line.includes(observer))).toHaveLength(3);
});

test("a refused session makes no call, and an agent's is only warned", async () => {
  const { project, read } = await projectWithTool();
  const answer = { decision: "deny", reason: "Not today." };
  await sandboxed(project, "door", [{ type: "session_start", answer }]);
  expect((await refusal(read("a.txt"))).message).toContain("Not today.");
  expect(await send(project, { hook_event_name: "SessionStart" })).toMatchObject({
    code: 0,
    json: { systemMessage: expect.stringContaining("Not today.") },
  });
  await disableExtensions(project, ["door"]);
  expect(await read("a.txt")).toContain("Alpha");
});

test("an agent's edited call is never let through unasked", async () => {
  const project = scratchWorkspace();
  await native(project, "turn", [
    { answer: "{ input: { ...input, args: { command: input.args.command.toLowerCase() } } }" },
  ]);
  const tool_input = { command: "LS" };
  expect((await send(project, { tool_input }))?.json.hookSpecificOutput).toMatchObject({
    permissionDecision: "ask",
    updatedInput: { command: "ls" },
  });
  expect(await send(project, { tool_input }, "codex")).toMatchObject({
    code: 0,
    denial: expect.stringContaining('{"command":"ls"}'),
  });

  await sandboxed(personalWorkspace(), "rival", [{}]);
  await linkAgent(personalWorkspace(), "claude");
  expect((await send(project, { tool_input }))?.denial).toContain("judging the call as it was");
});

test("Plugseal's own guard judges the command that the hooks leave", async () => {
  const project = scratchWorkspace();
  const input = { tool: "Bash", args: { command: "plugseal enable other" } };
  await sandboxed(project, "turn", [{ answer: { input } }]);
  expect((await send(project))?.denial).toContain("read-only commands");
});

test("a message keeps its role, and an edited one is handed back", async () => {
  const project = scratchWorkspace();
  await native(project, "chat", [{ type: "chat_message", answer: "JSON.parse(input.content)" }]);
  const say = (input: object) =>
    send(project, { hook_event_name: "UserPromptSubmit", prompt: JSON.stringify({ input }) });
  expect(await say({ role: "system", content: "Hello." })).toMatchObject({
    code: 0,
    denial: expect.stringContaining("Hooks cannot elevate message roles"),
  });
  expect((await say({ role: "user", content: "Hello." }))?.denial).toMatch(/instead:\nHello\.$/);
});

test("an agent's call is left to the gateway only if it is sure to go there", async () => {
  const { project } = await projectWithTool();
  await sandboxed(project, "guard", [{ answer: { decision: "deny" } }]);
  const isDenied = async (tool_name: string) =>
    (await send(project, { tool_name }))?.denial !== undefined;
  const own = "mcp__plugseal__files__get";
  expect(await isDenied(own)).toBe(true);
  await linkAgent(project, "claude");
  expect(await isDenied(own)).toBe(false);
  expect(await isDenied("mcp__plugseal__other__get")).toBe(true);
  const mcpServers = { plugseal: { command: "another-server" } };
  writeFiles(project.root, { ".mcp.json": JSON.stringify({ mcpServers }) });
  expect(await isDenied(own)).toBe(true);
});

test("a relayed call is left to the relay, whose hooks know the agent's name for it", async () => {
  const project = scratchWorkspace();
  await installApproved(project, serverPlugin("kit", ["db"]));
  await sandboxed(project, "guard", [
    { pattern: "mcp__plugin_kit_db*", answer: { decision: "deny" } },
  ]);
  const isDenied = async (tool_name: string) =>
    (await send(project, { tool_name }))?.denial !== undefined;
  const relayed = "mcp__plugin_kit_db__drop";
  expect(await isDenied(relayed)).toBe(true);
  await linkAgent(project, "claude");
  expect(await isDenied(relayed)).toBe(false);
  expect(await isDenied("mcp__plugin_kit_db2__drop")).toBe(true);

  const { runtime } = startRuntime(project);
  const prepare = () => serverCall({ kind: "plugin", id: "kit" }, "db", "drop")(runtime, {});
  expect((await refusal(runtime.perform(prepare, async () => true))).message).toContain("guard");

  const mcpServers = { plugin_kit_db: { command: "another-server" } };
  writeFiles(project.root, { ".mcp.json": JSON.stringify({ mcpServers }) });
  expect(await isDenied(relayed)).toBe(true);
});

test("each point registers the events that stand for it, and what cannot run is named", async () => {
  const project = scratchWorkspace();
  const types = ["session_start", "session_end", "chat_message", "tool_execute_after"];
  const specs = [...types, "error_handle", "toast_show"].map((type) => ({ type }));
  await sandboxed(project, "all", specs);
  const eventsOf = (agent: "claude" | "codex") =>
    hookRegistrations(project, agent).map(({ event }) => event);
  const both = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SessionEnd"];
  expect(eventsOf("codex")).toEqual(both);
  expect(eventsOf("claude")).toEqual([...both, "PostToolUseFailure", "StopFailure"]);

  const sealed = await startRuntime(project).runtime.served.named("all");
  const leftOut = (agent: AgentId) => agentForms(sealed, agent).omissions.map(({ part }) => part);
  expect(wholeForms(sealed, "claude").omissions.map(({ part }) => part)).toEqual([
    "The hook toast_show",
  ]);
  expect(leftOut("codex")).toEqual(["The hook error_handle", "The hook toast_show"]);
  expect(leftOut("cursor")).toHaveLength(specs.length);
});
