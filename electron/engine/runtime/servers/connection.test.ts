// biome-ignore-all lint/suspicious/noTemplateCurlyInString: placeholders as manifests write them
import { createHmac } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { packageFolder, scratchFolder } from "../../../testing/scratch.ts";
import {
  approveEntry,
  approveFolder,
  callForText,
  connect,
  connectApproved,
  policyOf,
} from "../../../testing/servers/connect.ts";
import {
  isRunning,
  MODERN_SERVER,
  officialServer,
  serverPlugin,
  unruly,
} from "../../../testing/servers/plugins.ts";
import { refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { minimalEnvironment } from "../../base/process/environment.ts";
import { INSTALLATION_ROOT } from "../../installation.ts";
import type { Connection } from "./connection.ts";
import { inheritedVariables } from "./inherited.ts";
import { CALL_SILENCE_MS, MESSAGE_SIZE, START_MS } from "./limits.ts";

const TOKEN = 'tok-4f9a/"Zé+81';

async function about(connection: Connection) {
  return JSON.parse(await callForText(connection, "about"));
}

/** Resolves to the id of the server once it says that it hangs. */
function watchForHang() {
  let onLog!: (line: string) => void;
  const hanging = new Promise<number>((resolve) => {
    onLog = (line) => line.startsWith("hanging") && resolve(Number(line.split(" ").at(-1)));
  });
  return { onLog, hanging };
}

afterEach(() => {
  vi.useRealTimers();
});

describe("real servers", () => {
  test("server-everything gets its credential, the proxy and the screen, and nothing else of ours", async () => {
    vi.stubEnv("GITHUB_TOKEN", "not-for-servers");
    vi.stubEnv("HTTPS_PROXY", "http://me:proxy-password@127.0.0.1:9");
    vi.stubEnv("NO_PROXY", "intranet");
    vi.stubEnv("NODE_EXTRA_CA_CERTS", "");
    vi.stubEnv("DISPLAY", ":77");
    const env = { TOKEN: "${TOKEN}", PLUGSEAL_HOME: "declared" };
    const entry = { command: "node", args: [officialServer("everything"), "stdio"], env };
    const connection = await connectApproved(await approveEntry(entry, { TOKEN }));
    expect(await callForText(connection, "echo", { message: "hi" })).toBe("Echo: hi");
    const { __CF_USER_TEXT_ENCODING: _, ...seen } = JSON.parse(
      await callForText(connection, "get-env"),
    );
    expect(seen).toEqual({
      ...minimalEnvironment(),
      ...inheritedVariables(),
      HTTPS_PROXY: "http://me:[redacted]@127.0.0.1:9",
      NO_PROXY: "intranet",
      NODE_EXTRA_CA_CERTS: "",
      DISPLAY: ":77",
      PYTHONDONTWRITEBYTECODE: "1",
      CLAUDE_PLUGIN_ROOT: expect.stringContaining("store"),
      CLAUDE_PLUGIN_DATA: expect.stringContaining("data"),
      CLAUDE_PROJECT_DIR: expect.any(String),
      TOKEN: "[redacted]",
    });
  });

  test("server-filesystem is given the calling project", async () => {
    const caller = { ...scratchWorkspace(), root: packageFolder("project", { "a.txt": "inside" }) };
    const args = [officialServer("filesystem"), "${CLAUDE_PROJECT_DIR}"];
    const connection = await connectApproved(await approveEntry({ command: "node", args }), {
      caller,
    });
    const path = join(caller.root, "a.txt");
    expect(await callForText(connection, "read_text_file", { path })).toBe("inside");
  });

  test("the reference plugin works at once, with the value that was saved", async () => {
    const folder = join(INSTALLATION_ROOT, "examples/plugins/release-review");
    const connection = await connect(await approveFolder(folder, { RELEASE_STAMP_KEY: TOKEN }));
    const stamp = createHmac("sha256", TOKEN).update("notes").digest("hex");
    expect(await callForText(connection, "stamp_notes", { notes: "notes" })).toBe(stamp);
  });

  test("one that speaks only the new generation starts once, and reports changes", async () => {
    const server = await approveEntry({ command: "node", args: [MODERN_SERVER] });
    const connection = await connectApproved(server);
    expect(await callForText(connection, "grow")).toBe("grew");
    await expect
      .poll(async () => (await connection.tools()).withheld.map(({ tool }) => tool.name))
      .toEqual(["grown"]);
    expect(connection.log()).toEqual(["started"]);
  });
});

describe("starting", () => {
  test("it starts once, in the sealed copy, and is offered no capability", async () => {
    const server = await approveEntry(unruly());
    const connection = await connect(server);
    const { cwd, capabilities } = await about(connection);
    expect({ cwd, capabilities }).toEqual({ cwd: server.sealed.folder, capabilities: {} });
    expect(connection.log()).toEqual(["started"]);
  });

  test("it starts in the project, unless a relative path names its own file", async () => {
    const root = packageFolder("project", { "unruly.mjs": "process.exit(1)" });
    const caller = { ...scratchWorkspace(), root };
    const rooted = await approveEntry({ command: "node", args: ["${PLUGIN_ROOT}/unruly.mjs"] });
    expect((await about(await connect(rooted, { caller }))).cwd).toBe(root);
    const relative = await approveEntry({ command: "node", args: ["unruly.mjs"] });
    expect((await about(await connect(relative, { caller }))).cwd).toBe(relative.sealed.folder);
  });

  test("Personal's unsealed code does not start in a project, which could steer it", async () => {
    const caller = scratchWorkspace();
    const server = await approveEntry({ command: "node", args: ["${PLUGIN_ROOT}/unruly.mjs"] });
    server.sealed.workspace.personal = true;
    expect((await about(await connect(server, { caller }))).cwd).toBe(caller.root);
    const unsealed = { ...server, codeIsSealed: false };
    expect((await about(await connect(unsealed, { caller }))).cwd).toBe(server.sealed.folder);
  });

  test("placeholders are filled in one pass", async () => {
    const args = ["${PLUGIN_ROOT}/unruly.mjs", "${PLUGIN_DATA}", "${MODE}", "${ZONE:-eu}", "$HOME"];
    const folder = serverPlugin({ main: { command: "node", args, cwd: "sub" } }, { "sub/a": "" });
    const server = await approveFolder(folder, { MODE: "${PLUGIN_ROOT} $& x" });
    const facts = await about(await connect(server));
    const data = join(server.sealed.workspace.stateFolder, "data", "kit");
    expect(facts.args).toEqual([data, "${PLUGIN_ROOT} $& x", "eu", "$HOME"]);
    expect(facts.cwd).toBe(join(server.sealed.folder, "sub"));
    expect(existsSync(data)).toBe(true);
  });

  test("node is found with a bare PATH", async () => {
    const server = await approveEntry(unruly());
    vi.stubEnv("PATH", scratchFolder());
    expect((await about(await connect(server))).execPath).toBe(process.execPath);
  });

  test.each([
    [{ ...unruly(), cwd: ".." }, "denied", "not a folder of the plugin"],
    [{ ...unruly(), cwd: "absent" }, "denied", "not a folder of the plugin"],
    [{ ...unruly(), env: { A: "${TOKEN}" } }, "credential-missing", "TOKEN"],
    [{ command: "no-such-program" }, "server-failed", '"no-such-program" was not found'],
    [{ command: "${PROGRAM:-}" }, "server-failed", "could not be run"],
  ])("%j is refused", async (entry, code, cause) => {
    const refused = await refusal(connect(await approveEntry(entry)));
    expect(refused).toMatchObject({ code, message: expect.stringContaining(cause) });
    expect(refused.subject).toEqual({ extension: "plugin:kit", boundary: "mcp:main" });
  });

  test("a rule that denies the start is obeyed before anything runs", async () => {
    const server = await approveEntry(unruly("${PLUGIN_DATA}"));
    const refused = await refusal(connect(server, { policy: policyOf(() => "deny") }));
    expect(refused.code).toBe("denied");
    expect(refused.message).toContain('{"type":"mcp","extension":"kit","server":"main"}');
    expect(readdirSync(server.sealed.workspace.stateFolder)).not.toContain("data");
  });
});

test("a secret is redacted from results, errors, definitions and the log", async () => {
  const heard: string[] = [];
  const server = await approveEntry(unruly(), { TOKEN });
  const connection = await connect(server, { onLog: (line: string) => heard.push(line) });
  expect(await connection.call("leak", {})).toEqual({
    content: ["it is [redacted]", "[redacted]", "[redacted]."].map((text) => ({
      type: "text",
      text,
    })),
    structuredContent: { "[redacted]": [{ deep: "[redacted]" }] },
  });
  await expect
    .poll(() => heard.toSorted())
    .toEqual(["printed [redacted]", "started", "token: [redacted]", '{"sent":"[redacted]"}']);
  expect(connection.log()).toEqual(heard);

  const refused = await refusal(connection.call("leak-in-error", {}));
  expect(refused.code).toBe("tool-failed");
  expect(refused.message).toContain("[redacted] was turned down");

  await connection.call("set-tools", { tools: [{ name: "late", description: `Use ${TOKEN}` }] });
  expect((await connection.tools()).withheld[0]?.tool.description).toBe("Use [redacted]");
});

describe("containment", () => {
  const FAULTS = [
    ["crash", /exited with code 3\. Its log ends: started \| cannot log in with \[redacted\]$/],
    ["flood-stdout", /a message of more than 8 MiB/],
    ["flood-stdout-lines", /flooding.*noise/],
    ["flood-blank-lines", /flooding: more than 10000 lines/],
    ["flood-stderr", /flooding: more than 32 MiB/],
    ["flood-stderr-lines", /flooding.*noise/],
    ["flood-requests", /flooding/],
  ] as const;

  test.each(FAULTS)("%s at the start", async (fault, message) => {
    const refused = await refusal(connect(await approveEntry(unruly(fault), { TOKEN })));
    expect(refused.code).toBe("server-failed");
    expect(refused.message).toMatch(message);
  });

  test.each(FAULTS)("%s in a call ends that server alone", async (fault, message) => {
    const server = await approveEntry(unruly(), { TOKEN });
    const [connection, other] = await Promise.all([connect(server), connect(server)]);
    const { pid } = await about(connection);
    const refused = await refusal(connection.call(fault, {}));
    expect(refused.code).toBe("server-failed");
    expect(refused.message).toMatch(message);
    expect(connection.closed).toBe(true);
    expect((await refusal(connection.tools())).code).toBe("server-failed");
    await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
    expect(await callForText(other, "echo", { message: "fine" })).toBe("fine");
  });

  test("a start that hangs runs out of time", async () => {
    const server = await approveEntry(unruly("hang"));
    const { onLog, hanging } = watchForHang();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const starting = refusal(connect(server, { onLog }));
    const pid = await hanging;
    vi.advanceTimersByTime(START_MS).useRealTimers();
    expect((await starting).message).toMatch(/was not ready within 30 seconds.*hanging/);
    expect(isRunning(pid)).toBe(false);
  });

  test("a start can be given up", async () => {
    const { onLog, hanging } = watchForHang();
    const controller = new AbortController();
    const server = await approveEntry(unruly("hang"));
    const starting = refusal(connect(server, { onLog, signal: controller.signal }));
    const pid = await hanging;
    controller.abort();
    expect((await starting).code).toBe("cancelled");
    expect(isRunning(pid)).toBe(false);
  });

  test("a call that is silent for too long is cancelled alone", async () => {
    const { onLog, hanging } = watchForHang();
    const connection = await connect(await approveEntry(unruly()), { onLog });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const calling = refusal(connection.call("hang", {}));
    await hanging;
    vi.advanceTimersByTime(CALL_SILENCE_MS.local).useRealTimers();
    expect((await calling).message).toContain("cancelled after 30 minutes of silence");
    await expect.poll(() => connection.log()).toContain("cancelled");
    expect(await callForText(connection, "echo", { message: "fine" })).toBe("fine");
  });

  test("a cancelled call is cancelled in the server, which goes on serving", async () => {
    const { onLog, hanging } = watchForHang();
    const connection = await connect(await approveEntry(unruly()), { onLog });
    const controller = new AbortController();
    const calling = refusal(connection.call("hang", {}, controller.signal));
    await hanging;
    controller.abort();
    expect((await calling).code).toBe("cancelled");
    await expect.poll(() => connection.log()).toContain("cancelled");
    expect(await callForText(connection, "echo", { message: "fine" })).toBe("fine");
  });

  test("large answers in a row are no flood", async () => {
    const connection = await connect(await approveEntry(unruly()));
    const size = MESSAGE_SIZE - 1000;
    for (let round = 0; round < 5; round++) {
      expect((await callForText(connection, "large", { size })).length).toBe(size);
    }
  });

  test("a result that is malformed or too deep fails that call alone", async () => {
    const connection = await connect(await approveEntry(unruly()));
    const deep = JSON.parse(`${'{"a":'.repeat(100)}1${"}".repeat(100)}`);
    for (const result of [{ content: "text" }, { content: [], structuredContent: deep }]) {
      expect((await refusal(connection.call("reply", { result }))).code).toBe("tool-failed");
    }
    expect(connection.closed).toBe(false);
  });

  test.each([false, true])("closing ends a grandchild (detached: %s)", async (detached) => {
    const connection = await connect(await approveEntry(unruly()));
    const pid = Number(await callForText(connection, "grandchild", { detached }));
    expect(isRunning(pid)).toBe(true);
    await connection.close();
    await expect.poll(() => isRunning(pid)).toBe(false);
  });
});
