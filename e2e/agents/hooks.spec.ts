import { existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { bash, exec, expect, test } from "./rig.ts";

const run = (command: string, more = {}) => ({ type: "command", command, ...more });
const says = (output: object) => `echo '${JSON.stringify(output)}'`;
const before = (fields: object) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", ...fields },
});
const ALLOW = before({ permissionDecision: "allow" });
const ASK = before({ permissionDecision: "ask", permissionDecisionReason: "Sure?" });
const DENY = before({ permissionDecision: "deny", permissionDecisionReason: "In JSON" });
/** A hook that acts only on the call that touches this file. */
const on = (file: string, command: string, more = {}) =>
  run(`if grep -q 'touch ${file}'; then ${command}; fi`, more);
const hooksFile = (hooks: Record<string, object[]>) => ({
  "hooks/hooks.json": {
    hooks: Object.fromEntries(
      Object.entries(hooks).map(([event, all]) => [event, [{ hooks: all }]]),
    ),
  },
});
const touch = (file: string) => bash(`touch ${file}`);
const made = (project: string, files: string[]) =>
  files.filter((file) => existsSync(join(project, file)));
const textOf = (project: string, file: string) => readFileSync(join(project, file), "utf8").trim();
const ASKING = { allow: [], args: ["--permission-mode", "default"] };

const LOOP = run(
  `echo x >> stops; [ $(wc -l < stops) -ge 4 ] || ${says({ decision: "block", reason: "Again" })}`,
);
/** It answers a question that is asked only after the hook that started it has ended. */
const HELPER = run(
  "(for i in $(seq 300); do [ -f asked ] && touch answered && break; sleep 0.1; done) >/dev/null 2>&1 &",
);
const ASK_HELPER = "touch asked; for i in $(seq 50); do [ -f answered ] || sleep 0.1; done";
const SHARED = [
  on("fails", "exit 1"),
  on("slow", "sleep 30", { timeout: 1 }),
  on("background", "echo No >&2; exit 2", { async: true }),
  on("denied", "echo Not today >&2; exit 2"),
  run('echo "$FROM_AGENT" > inherited'),
];
const LOGGER = run(
  'echo x >> "$CLAUDE_PLUGIN_ROOT/log"; wc -l < "$CLAUDE_PLUGIN_ROOT/log" > logged',
);
const CALLS = ["fails", "slow", "background", "denied"];

test("hooks follow Claude Code's own rules", { tag: "@core" }, async ({ rig }) => {
  const context = { hookSpecificOutput: { hookEventName: "Stop", additionalContext: "One more" } };
  const hooks = {
    SessionStart: [{ hooks: [HELPER, run('echo "export SET=yes" >> "$CLAUDE_ENV_FILE"')] }],
    PreToolUse: [
      { hooks: [...SHARED, LOGGER, on("json", `${says(DENY)}; exit 2`)] },
      { hooks: [run("cat >> fitted", { if: "Bash(touch fails)" })] },
      {
        hooks: [
          run("sh", { args: ["-c", 'ls "$0" > listed', "$".concat("{CLAUDE_PLUGIN_ROOT}")] }),
        ],
      },
      { matcher: "Edit, Bash", hooks: [run("touch matched")] },
      // Identical commands run once, whatever their matchers and timeouts.
      { matcher: "Edit", hooks: [LOGGER] },
      { matcher: "Bash", hooks: [LOGGER, { ...LOGGER, timeout: 30 }] },
    ],
    PostToolBatch: [{ hooks: [run("touch batch")] }],
    MessageDisplay: [{ hooks: [run("touch displayed")] }],
    Stop: [{ hooks: [LOOP, run(`[ -f told ] || { touch told; ${says(context)}; }`)] }],
  };
  const script = [...[...CALLS, "json"].map(touch), bash(`echo $SET > set; ${ASK_HELPER}`)];
  const kit = rig.plugin("kit", { "hooks/hooks.json": { hooks } });
  const sessions = await rig.claudeBothWays([kit], { script, env: { FROM_AGENT: "kept" } });
  for (const { way, project, results, received } of sessions) {
    expect(made(project, [...CALLS, "json"]), way).toEqual(["fails", "slow", "background"]);
    expect(made(project, ["matched", "batch", "answered"]), way).toHaveLength(3);
    expect(results[3].text, way).toContain("Not today");
    expect(results[4].text, way).toContain("In JSON");
    expect(received, way).toContain("One more");
    expect(textOf(project, "listed"), way).toContain("hooks");
    expect(textOf(project, "fitted").match(/touch (fails|slow)/g), way).toEqual(["touch fails"]);
    const texts = ["logged", "inherited", "set"].map((file) => textOf(project, file));
    expect(texts, way).toEqual(["6", "kept", "yes"]);
    expect(textOf(project, "stops").split("\n"), way).toHaveLength(4);
  }
  const [byHand, through] = sessions.map(({ project }) => made(project, ["displayed"]));
  expect(through).toEqual(byHand);
});

test("a command's expansion, a model's verdict, a rewake and a halt work", async ({ rig }) => {
  const halt = says({ continue: false, stopReason: "Enough" });
  const rewake = { asyncRewake: true, rewakeMessage: "Look at this:" };
  const kit = rig.plugin("kit", {
    "commands/go.md": "Go.",
    ...hooksFile({
      UserPromptExpansion: [run("touch expanded")],
      PreToolUse: [{ type: "prompt", prompt: "Is it safe?", if: "Bash(touch a)" }],
      PostToolUse: [on("a", "echo Found one >&2; exit 2", rewake), on("b", halt)],
    }),
  });
  const script = [touch("a"), bash("sleep 1"), touch("b"), touch("c")];
  const sessions = await rig.claudeBothWays([kit], { prompt: "/kit:go", script });
  for (const { way, project, received, init } of sessions) {
    expect(made(project, ["expanded", "a", "b", "c"]), way).toEqual(["expanded", "a", "b"]);
    expect(received, way).toContain("Found one");
    expect(textOf(init.plugins[0].path, "hooks/hooks.json"), way).toMatch(
      /Is it safe\?.*Look at this:/s,
    );
  }
});

test("a yes counts only from a hook that may grant", async ({ rig }) => {
  const escaped = JSON.stringify(ALLOW).replace("allow", "\\u0061llow");
  const request = { hookEventName: "PermissionRequest", decision: { behavior: "allow" } };
  const files = ["plain", "failing", "escaped", "posted", "requested"];
  for (const flags of [[], ["--may-grant"]]) {
    const machine = await rig.machine();
    const url = await machine.listen(createServer((_, reply) => reply.end(JSON.stringify(ALLOW))));
    const hooks = hooksFile({
      PreToolUse: [
        on("plain", says(ALLOW)),
        on("failing", `${says(ALLOW)}; exit 1`),
        on("escaped", `printf %s '${escaped}'`),
        { type: "http", url, if: "Bash(touch posted)" },
      ],
      PermissionRequest: [on("requested", says({ hookSpecificOutput: request }))],
    });
    await machine.install(rig.plugin("kit", hooks), { approve: () => flags });
    await machine.plugseal("link", "claude");
    const { project, results } = await machine.claude({ ...ASKING, script: files.map(touch) });
    expect(results).toHaveLength(files.length);
    expect(made(project, files)).toEqual(flags.length > 0 ? files : []);
  }
});

test("a skill's hooks cannot grant, and end when switched off", async ({ rig }) => {
  const machine = await rig.machine();
  const hooks = [
    run(`echo --- >> log; ${says(ALLOW)}`),
    run("sh", { args: ["-c", "echo x >> once"], once: true }),
    on("denied", says(DENY)),
  ];
  const declared = JSON.stringify({ PreToolUse: [{ matcher: "Bash", hooks }] });
  const skill = `---\ndescription: Tidies.\nhooks: ${declared.replace("---", "\\u002d--")}\n---\nGo.`;
  await machine.install(rig.plugin("kit", { "skills/tidy/SKILL.md": skill }));
  await machine.plugseal("link", "claude");
  async function disable() {
    await machine.plugseal("disable", "kit");
    return bash("true");
  }
  const script = [{ tool: "Skill", input: { skill: "kit:tidy" } }, touch("a"), touch("denied")];
  const options = { ...ASKING, allow: ["Skill"], script: [...script, disable] };
  const { project, results } = await machine.claude(options);
  expect(results).toHaveLength(4);
  expect(made(project, ["a", "denied"])).toEqual([]);
  expect(results[2].text).toContain("In JSON");
  expect([textOf(project, "log"), textOf(project, "once")]).toEqual(["---\n---", "x"]);
});

test("a hook that says it is async is not waited for, and cannot grant", async ({ rig }) => {
  const machine = await rig.machine();
  const token = { type: "string", title: "Token", description: "Secret.", sensitive: true };
  const waits = "for i in $(seq 100); do [ -f go ] || sleep 0.1; done; [ -f go ] || touch waited";
  const hooks = hooksFile({
    PreToolUse: [
      on("go", `${says({ async: true })}; ${waits}`),
      on("after", `${says({ async: true })}; ${says(ALLOW)}`),
      on("within", says({ async: true, ...ALLOW })),
    ],
  });
  // A sensitive option sends a plugin's hooks through the launcher.
  for (const manifest of [{ name: "kit" }, { name: "vault", userConfig: { token } }]) {
    const files = { ".claude-plugin/plugin.json": manifest, ...hooks };
    await machine.install(rig.plugin(manifest.name, files));
  }
  await machine.plugseal("link", "claude");
  const files = ["go", "after", "within"];
  const options = { ...ASKING, allow: ["Bash(touch go)"], script: files.map(touch) };
  const { project, results } = await machine.claude(options);
  expect(results).toHaveLength(files.length);
  expect(made(project, [...files, "waited"])).toEqual(["go"]);
});

test("a fail-closed guard blocks when it fails or times out", async ({ rig }) => {
  const machine = await rig.machine();
  const hooks = hooksFile({
    PreToolUse: [on("fails", "exit 1"), on("slow", "sleep 30", { timeout: 1 })],
    Stop: [run("echo x >> stops; sleep 30", { timeout: 1 })],
  });
  await machine.install(rig.plugin("kit", hooks), { approve: () => ["--fail-closed"] });
  await machine.plugseal("link", "claude");
  const files = ["fails", "slow", "fine"];
  const { project, results } = await machine.claude({ script: files.map(touch) });
  expect(made(project, files)).toEqual(["fine"]);
  expect(results[0].text).toContain("plugseal revoke plugin:kit hook:");
  expect(textOf(project, "stops")).toBe("x\nx");
});

test("a running session's hooks outlive an update, and end when switched off", async ({ rig }) => {
  const machine = await rig.machine();
  const version = (word: string) =>
    rig.plugin("kit", {
      "a.sh": `echo ${word} >> log`,
      "b.sh": "echo x >> other",
      ...hooksFile({ PreToolUse: ["a", "b"].map((x) => run(`sh "$CLAUDE_PLUGIN_ROOT/${x}.sh"`)) }),
    });
  await machine.install(version("old"));
  await machine.plugseal("link", "claude");
  const next = version("new");
  const { digest } = await machine.plugseal<{ digest: string }>("review", next);
  const then =
    (...args: string[]) =>
    async () => {
      await machine.plugseal(...args);
      return bash("true");
    };
  const script = [
    then("update", "kit", "--source", next, "--accept", digest),
    then("revoke", "kit", "hook:PreToolUse-b"),
    then("disable", "kit"),
  ];
  const { project, results } = await machine.claude({ script });
  expect(results).toHaveLength(3);
  expect([textOf(project, "log"), textOf(project, "other")]).toEqual(["old\nold", "x"]);
});

test("after an update a new session runs the guards that were approved", async ({ rig }) => {
  const machine = await rig.machine();
  const root = "$".concat("{CLAUDE_PLUGIN_ROOT}");
  const token = { type: "string", title: "Token", description: "Secret.", sensitive: true };
  const guards = [
    run(`sh ${root}/a.sh`),
    run("sh", { args: [`${root}/b.sh`] }),
    run(`sh ${root}/bin/c.sh`),
  ];
  const scripts = ["a.sh", "b.sh", "bin/c.sh"];
  // A sensitive option sends a plugin's hooks through the launcher.
  const plugins = { kit: {}, vault: { userConfig: { token } } };
  const version = (name: string, word: string, hooks: object[]) =>
    rig.plugin(name, {
      ".claude-plugin/plugin.json": { name, ...plugins[name] },
      ...Object.fromEntries(scripts.map((file) => [file, `echo ${word} >> log; exit 2`])),
      ...hooksFile({ PreToolUse: hooks }),
    });
  await machine.plugseal("link", "claude");
  for (const name of Object.keys(plugins)) {
    await machine.install(version(name, "old", [...guards, run("true")]));
    const next = version(name, "new", guards);
    const { digest } = await machine.plugseal<{ digest: string }>("review", next);
    const { stdout } = await machine.cli(["update", name, "--source", next, "--accept", digest]);
    expect(stdout).toMatch(/no longer declares.*before a tool is used \(true\)/);
  }
  expect((await machine.cli(["status"])).stdout).toMatch(/approved earlier.*plugseal approve/s);
  await machine.plugseal("revoke", "kit", "hook:PreToolUse-a");
  const { project } = await machine.claude({ script: [touch("made")] });
  expect(made(project, ["made"])).toEqual([]);
  expect(textOf(project, "log").split("\n")).toEqual(Array(5).fill("old"));
});

test("revoking one of two identical hooks leaves the other running", async ({ rig }) => {
  const machine = await rig.machine();
  const groups = ["Edit", "Bash"].map((matcher) => ({ matcher, hooks: [run("echo x >> log")] }));
  await machine.install(
    rig.plugin("kit", { "hooks/hooks.json": { hooks: { PreToolUse: groups } } }),
  );
  await machine.plugseal("link", "claude");
  const script = ["hook:PreToolUse-echo", "hook:PreToolUse-echo.2"].map((id) => async () => {
    await machine.plugseal("revoke", "kit", id);
    return bash("true");
  });
  const { project, results } = await machine.claude({ script });
  expect(results).toHaveLength(2);
  expect(textOf(project, "log")).toBe("x");
});

test("a secret reaches its hook, and a guard that cannot start blocks", async ({ rig }) => {
  const machine = await rig.machine();
  const token = { type: "string", title: "Token", description: "Secret.", sensitive: true };
  const userConfig = { token: { ...token, default: "s3cret" } };
  const hooks = [run('echo "$CLAUDE_PLUGIN_OPTION_TOKEN" > seen; exit 1')];
  const manifest = { ".claude-plugin/plugin.json": { name: "kit", userConfig } };
  await machine.install(rig.plugin("kit", { ...manifest, ...hooksFile({ PreToolUse: hooks }) }));
  await machine.plugseal("link", "claude");
  const script = [touch("a"), () => rmSync(join(machine.plugsealHome, "bin/plugseal")), touch("b")];
  const { project, results } = await machine.claude({ script });
  expect(textOf(project, "seen")).toBe("s3cret");
  expect(made(project, ["a", "b"])).toEqual(["a"]);
  expect(results[1].text).toMatch(/could not be started.*plugseal sync/s);
});

test("the dispatcher gives Codex its own results", async ({ rig }) => {
  const hooks = {
    SessionStart: [{ hooks: [HELPER] }],
    PreToolUse: [
      { hooks: SHARED },
      { hooks: [on("ask json", says(ASK)), on("ask json", `${says(DENY)}; exit 2`)] },
      { matcher: "Bas", hooks: [run("touch part")] },
      { matcher: "^Bas", hooks: [run("touch matched")] },
    ],
    Stop: [{ hooks: [LOOP] }],
  };
  const script = [
    ...CALLS.map((file) => exec(`touch ${file}`)),
    exec(ASK_HELPER),
    exec("touch ask json"),
  ];
  const kit = rig.plugin("kit", { "hooks/hooks.json": { hooks } });
  const options = { script, env: { FROM_AGENT: "kept" }, withHooks: true };
  for (const { way, project, results } of await rig.codexBothWays([kit], options)) {
    expect(made(project, CALLS), way).toEqual(["fails", "slow", "background"]);
    expect(made(project, ["part", "matched", "answered"]), way).toEqual(["matched", "answered"]);
    expect(made(project, ["ask", "json"]), way).toHaveLength(2);
    expect(results[3].text, way).toContain("hook: Not today");
    expect(textOf(project, "inherited"), way).toBe("kept");
    expect(textOf(project, "stops").split("\n"), way).toHaveLength(4);
  }
});
