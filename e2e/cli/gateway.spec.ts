import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  approveBoundaries,
  approveToolList,
  installServers,
  officialServer,
  test,
  writeRules,
} from "../support/gateway.ts";
import { cliJson, install, installedAt, skillText } from "../support/packages.ts";
import { processesIn } from "../support/processes.ts";
import { CLI, EXAMPLE, expect, type Sandbox } from "../support/sandbox.ts";

const ALIAS = "release-review__read-changelog";

function installAliases(sandbox: Sandbox, tools: object[], permissions: string[]) {
  const manifest = {
    manifestVersion: 1,
    id: "pen",
    name: "Pen",
    version: "1.0.0",
    description: "W.",
    tools,
    permissions,
  };
  return install(sandbox, sandbox.write("pen", { "plugin.json": JSON.stringify(manifest) }));
}

function installWriter(sandbox: Sandbox) {
  const permissions = ["workspace.write", "artifact.write"];
  const tools = [
    { name: "save", target: "write", permissions },
    { name: "shell", target: "bash", permissions: ["shell.execute"] },
  ];
  return installAliases(sandbox, tools, [...permissions, "shell.execute"]);
}

for (const generation of ["old", "new"] as const) {
  test(`the ${generation} client gets prompts, skills, instructions and tools`, async ({
    sandbox,
    serve,
  }) => {
    await install(sandbox, EXAMPLE);
    await approveBoundaries(sandbox, "release-review");
    await install(
      sandbox,
      sandbox.write("tidy", { "SKILL.md": skillText("tidy"), "docs/a b.md": "More." }),
    );
    await sandbox.cli("import", sandbox.write("off", { "SKILL.md": skillText("off") }));
    sandbox.write(sandbox.project, { "CHANGELOG.md": "Fixed the lock." });
    const { client, toolNames, call } = await serve({ generation });
    if (generation === "new") {
      expect(client.getNegotiatedProtocolVersion()).toMatch(/^2026/);
    }

    expect(client.getInstructions()).toMatch(
      /<untrusted-plugin id="release-review"[\s\S]+<\/untrusted-plugin/,
    );
    expect((await client.listPrompts()).prompts.map(({ name }: any) => name)).toEqual([
      "release-review__review-release",
      "release-review__draft-notes",
      "release-review__release-auditor",
    ]);
    const prompt = await client.getPrompt({
      name: "release-review__draft-notes",
      arguments: { arguments: "v2 $&" },
    });
    expect(prompt.messages[0].content.text).toMatch(/v2 \$&$/);

    expect((await client.listResources()).resources.map(({ uri }: any) => uri)).toEqual([
      "plugseal://skills/release-review__release-checklist/SKILL.md",
      "plugseal://skills/tidy/SKILL.md",
      "plugseal://instructions/release-review",
    ]);
    const read = async (uri: string) => (await client.readResource({ uri })).contents[0].text;
    expect(await read("plugseal://skills/tidy/SKILL.md")).toBe(skillText("tidy"));
    expect(await read("plugseal://skills/tidy/docs/a%20b.md")).toBe("More.");
    await expect(read("plugseal://skills/off/SKILL.md")).rejects.toThrow(/not offered/);

    const names = await toolNames();
    expect(names[0]).toBe(ALIAS);
    expect(names[1]).toMatch(/^release-review__release-desk__/);
    expect((await call(ALIAS, { path: "CHANGELOG.md" })).text).toContain("Fixed the lock.");
    expect(await call(ALIAS, { path: "../home/.plugseal/audit/events.jsonl" })).toMatchObject({
      isError: true,
    });
  });

  test(`the ${generation} client is asked for each call`, async ({ sandbox, serve }) => {
    await installServers(sandbox, "files", { fs: officialServer("filesystem", sandbox.project) });
    await approveToolList(sandbox, "files", "fs");
    const answers = [false, true, false];
    const questions: string[] = [];
    const { call } = await serve({
      generation,
      answer: (message) => answers[questions.push(message) - 1]!,
    });
    const path = join(sandbox.project, "note.txt");
    const write = (content: string) => call("files__fs__write_file", { path, content });

    expect((await write("one")).text).toContain("(declined)");
    expect(existsSync(path)).toBe(false);
    expect((await write("private words")).isError).toBe(false);
    expect((await write("three")).isError).toBe(true);
    expect(readFileSync(path, "utf8")).toBe("private words");
    expect(questions[1]).toMatch(/write_file[\s\S]*private words/);
    const journal = JSON.stringify(await cliJson(sandbox, "audit"));
    expect(journal).toContain("call-approved");
    expect(journal).not.toContain("private words");
  });

  test(`the ${generation} client, unable to ask, is told the rule`, async ({ sandbox, serve }) => {
    await installWriter(sandbox);
    const { call } = await serve({ generation });
    const echo = () => call("pen__shell", { command: "echo hello" });
    expect((await echo()).text).toMatch(/needs-approval[\s\S]*permission\.bash/);
    writeRules(sandbox, '[permission.bash]\n"echo *" = "allow"\n"plugseal *" = "allow"\n');
    expect(await echo()).toMatchObject({ isError: false, text: expect.stringContaining("hello") });
    expect((await call("pen__shell", { command: "echo a; touch b" })).text).toContain(
      "needs-approval",
    );
    expect((await call("pen__shell", { command: "plugseal enable pen" })).text).toContain(
      "(denied)",
    );
  });
}

test("disabling or drift takes effect in a running gateway", async ({ sandbox, serve }) => {
  const digest = await install(sandbox, EXAMPLE);
  sandbox.write(sandbox.project, { "a.md": "Text." });
  const { client, call, toolNames } = await serve();
  const read = () => call(ALIAS, { path: "a.md" });
  expect(await toolNames()).toEqual([ALIAS]);
  expect((await call("release-review__release-desk__any")).text).toContain("plugseal approve");

  await cliJson(sandbox, "disable", "release-review");
  expect((await read()).text).toContain("is disabled");
  await cliJson(sandbox, "enable", "release-review", "--accept", digest);
  expect((await read()).isError).toBe(false);

  appendFileSync(join(installedAt(sandbox, "plugin", "release-review"), "README.md"), " ");
  expect((await read()).text).toContain("is changed");
  expect(await toolNames()).toEqual([]);
  await expect(client.getPrompt({ name: "release-review__draft-notes" })).rejects.toThrow();
});

test("a large extension's drift is caught by the watcher, and announced", async ({
  sandbox,
  serve,
}) => {
  await install(
    sandbox,
    sandbox.write("big", { "SKILL.md": skillText("big"), data: "x".repeat(300_000) }),
  );
  const { client } = await serve({ generation: "old" });
  const notices: string[] = [];
  client.fallbackNotificationHandler = async ({ method }: any) => notices.push(method);
  expect((await client.listResources()).resources).toHaveLength(1);
  appendFileSync(join(installedAt(sandbox, "skill", "big"), "data"), "y");
  await expect.poll(async () => (await client.listResources()).resources).toEqual([]);
  expect(notices).toContain("notifications/resources/list_changed");
});

test("a yes does not outlive the approval that it was asked under", async ({ sandbox, serve }) => {
  await installWriter(sandbox);
  const answer = async () => (await sandbox.cli("disable", "pen")).code === 0;
  const { call } = await serve({ answer });
  expect((await call("pen__save", { path: "a.txt", content: "" })).text).toContain("is disabled");
  expect(existsSync(join(sandbox.project, "a.txt"))).toBe(false);
});

test("flags only tighten", async ({ sandbox, serve }) => {
  await installWriter(sandbox);
  for (const flags of [
    ["--sandbox", "read-only"],
    ["--ask-for-approval", "never"],
  ]) {
    const { call } = await serve({ flags, answer: () => true });
    expect((await call("pen__save", { path: "a.txt", content: "" })).text).toContain("(denied)");
  }
  expect((await sandbox.cli("serve", "--full-auto")).code).toBe(2);
});

test("Personal is served too, and active content waits for its boundary", async ({
  sandbox,
  serve,
}) => {
  const personal = sandbox.write("p/tidy", { "SKILL.md": skillText("tidy", "Mine.", "Personal.") });
  const { digest } = await cliJson(sandbox, "review", personal);
  await cliJson(sandbox, "install", personal, "--global", "--accept", digest);
  const source = sandbox.write("q/tidy", {
    "SKILL.md": skillText("tidy", "Ours.", "Now: !`date`"),
  });
  const [row] = (await cliJson(sandbox, "import", source)).imported;
  const { client } = await serve();
  const descriptions = async () =>
    (await client.listResources()).resources.map((each: any) => each.description);

  expect(await descriptions()).toEqual(["Mine."]);
  await cliJson(sandbox, "enable", "tidy", "--accept", row.digest);
  expect(await descriptions()).toEqual([]);
  await approveBoundaries(sandbox, "tidy");
  expect(await descriptions()).toEqual(["Ours."]);
});

test("the tools of unsealed code are withheld until their list is approved", async ({
  sandbox,
  serve,
}) => {
  await installServers(sandbox, "demo", { all: officialServer("everything", "stdio") });
  writeRules(sandbox, '[permission.mcp]\nall = "allow"\n');
  const { call, toolNames } = await serve();
  expect(await toolNames()).toEqual([]);
  expect((await call("demo__all__echo", { message: "hi" })).text).toContain("tool-withheld");
  expect((await sandbox.cli("tools", "demo", "all", "--accept", "0".repeat(64))).code).toBe(1);
  await approveToolList(sandbox, "demo", "all");
  expect(await toolNames()).toContain("demo__all__echo");
  expect((await call("demo__all__echo", { message: "hi" })).text).toBe("Echo: hi");
});

test("hung, crashing and flooding servers leave the others alone, and end with the gateway", {
  tag: "@slow",
}, async ({ sandbox, serve }) => {
  const hang = 'require("child_process").spawn("sleep", ["600"]);';
  const flood = 'const more = () => process.stdout.write("x".repeat(65536), more); more();';
  const node = (...args: string[]) => ({ command: "node", args });
  const servers = {
    hung: node("hang.cjs"),
    crash: node("crash.cjs"),
    flood: node("flood.cjs"),
    all: officialServer("everything", "stdio"),
  };
  const files = { "hang.cjs": hang, "flood.cjs": flood, "crash.cjs": 'throw new Error("boom");' };
  await installServers(sandbox, "zoo", servers, files);
  await approveToolList(sandbox, "zoo", "all");
  writeRules(sandbox, '[permission.mcp]\nall = "allow"\n');
  const { client, call, toolNames, log } = await serve({ generation: "old" });

  await expect.poll(toolNames).toContain("zoo__all__echo");
  expect((await call("zoo__all__echo", { message: "hi" })).text).toBe("Echo: hi");
  expect((await call("zoo__crash__any")).text).toMatch(/boom[\s\S]*server-failed/);
  expect((await call("zoo__flood__any")).text).toContain("server-failed");
  expect(log()).toContain("[zoo/crash]");

  test.skip(process.platform !== "linux", "The rest looks for processes in /proc.");
  const hung = () => processesIn(sandbox, /^(node hang\.cjs|sleep 600)/);
  expect(hung()).toHaveLength(2);
  await client.close();
  await expect.poll(hung).toEqual([]);
});

test("run prints a prompt, or makes one gated call", async ({ sandbox }) => {
  const { cli } = sandbox;
  await installServers(
    sandbox,
    "demo",
    { all: officialServer("everything", "stdio") },
    { "commands/hi.md": "Greet $ARGUMENTS." },
  );
  await approveToolList(sandbox, "demo", "all");
  expect((await cli("run", "demo", "hi", "the", "team")).stdout.trim()).toBe("Greet the team.");

  const sum = ["run", "demo", "--tool", "all__get-sum", "--input", '{"a":2,"b":3}', "--json"];
  expect((await cli(...sum)).json.error.code).toBe("needs-approval");
  writeRules(sandbox, '[permission.mcp]\n"demo__all__get-sum" = "allow"\n');
  expect((await cli(...sum)).json).toMatchObject({
    success: true,
    result: { content: [{ text: expect.stringContaining("5") }] },
  });
  for (const words of [[], ["hi", "--tool", "x"], ["--tool", "x", "--input", "[]"]]) {
    expect((await cli("run", "demo", ...words)).code).toBe(2);
  }
});

test("a replaced or cleared credential restarts its server", async ({ sandbox, serve }) => {
  sandbox.env.PLUGSEAL_VAULT_KEY = Buffer.alloc(32, 7).toString("base64");
  const env = { PIN: `\${PIN}` };
  await installServers(sandbox, "demo", { all: { ...officialServer("everything", "stdio"), env } });
  const save = (input: string) =>
    execFileSync(process.execPath, [CLI, "credentials", "set", "demo", "all", "PIN"], {
      cwd: sandbox.project,
      env: sandbox.env,
      input,
    });
  // Switches are not redacted, so the test can tell them apart.
  save("on");
  await approveToolList(sandbox, "demo", "all");
  writeRules(sandbox, '[permission.mcp]\nall = "allow"\n');
  const { call } = await serve({ generation: "old" });
  const pin = async () => JSON.parse((await call("demo__all__get-env")).text).PIN;

  expect(await pin()).toBe("on");
  save("off");
  expect(await pin()).toBe("off");
  await cliJson(sandbox, "credentials", "clear", "demo", "all", "PIN");
  expect((await call("demo__all__get-env")).text).toContain("credential-missing");
});

test("a yes to a project's rule does not answer for the user's own", async ({ sandbox, serve }) => {
  const permissions = ["workspace.read"];
  await installAliases(sandbox, [{ name: "search", target: "grep", permissions }], permissions);
  writeRules(sandbox, '[permission.read]\n"secret.txt" = "ask"\n');
  sandbox.write(sandbox.project, {
    ".cortex/config.toml": '[permission]\nread = "ask"\n',
    "secret.txt": "KEY=hidden",
    "open.txt": "KEY=shown",
  });
  const { text } = await (await serve({ answer: () => true })).call("pen__search", {
    pattern: "KEY",
  });
  expect(text).toContain("shown");
  expect(text).not.toContain("hidden");
});

test("a rule that allows a path allows no program", async ({ sandbox, serve }) => {
  await installWriter(sandbox);
  sandbox.write(sandbox.home, { ".cortex/permissions.toml": 'allow = ["src/*"]\n' });
  const { call } = await serve({ generation: "old" });
  expect((await call("pen__save", { path: "src/a.txt", content: "" })).isError).toBe(false);
  expect((await call("pen__shell", { command: "src/../run.sh" })).text).toContain("needs-approval");
});
