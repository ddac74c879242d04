import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { underRules } from "../../../testing/policy.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { refusal } from "../../../testing/workspace.ts";
import { permissionsOverview } from "./overview.ts";
import { approveRules, reviewRules, revokeRules } from "./project-rules.ts";

const GIT =
  '[permission.bash]\n"git commit *" = "ask"\n"git *" = "allow"\n"git push *" = "deny"\n"ls *" = "allow"\n';

test("with no rules, whatever changes or calls something asks", () => {
  const { read, edit, bash, mcp, connect, verdict } = underRules("");
  expect([
    read("a"),
    verdict({ type: "skill", name: "tidy" }),
    mcp("a", "b"),
    connect("https://a.example"),
  ]).toEqual(Array(4).fill("allow"));
  expect([edit("a"), bash("ls"), mcp("a", "b", "c")]).toEqual(["ask", "ask", "ask"]);
  expect(read("../outside")).toBe("deny");
});

test("a deny wins wherever it stands, and otherwise the first match", () => {
  const { bash, policy, ownFile } = underRules(GIT);
  expect(["git status", "git commit -m x", "git push origin"].map(bash)).toEqual([
    "allow",
    "ask",
    "deny",
  ]);
  expect(policy.decide({ type: "bash", command: "git push" }).rule).toMatchObject({
    pattern: "git push *",
    origin: "user",
    file: ownFile,
    line: 4,
  });
});

test.each([
  ["git status && ls", "allow"],
  ["git log 'a; b'", "allow"],
  ["git status; rm x", "ask"],
  ["git status\nrm x", "ask"],
  ["git status & rm x", "ask"],
  ["git log | sh", "ask"],
  ["git log $(rm x)", "ask"],
  ['git log "`rm x`"', "ask"],
  ["git log > notes", "ask"],
  ["git log <(rm x)", "ask"],
  ["GIT_PAGER=sh git log", "ask"],
  ["git log 'unclosed", "ask"],
  ["ls && git push", "deny"],
  ["/usr/bin/git 'push'", "deny"],
  ["env git push", "deny"],
  ["sh -c 'git push'", "deny"],
])("%j gets %s", (command, expected) => {
  expect(underRules(GIT).bash(command)).toBe(expected);
});

test("server rules match name by name, and a deny also stops the start", () => {
  const { mcp } = underRules('[permission.mcp]\nnotes__tracker__get = "allow"\nother = "deny"\n');
  expect(mcp("notes", "tracker", "get")).toBe("allow");
  expect(mcp("notes", "tracker", "put")).toBe("ask");
  expect(mcp("notes__tracker", "get", "x")).toBe("ask");
  expect(mcp("notes", "other")).toBe("deny");
});

test.each(["plain", 'odd "name" \\', "a__b", "说明"])(
  "the remedy for a tool named %j works",
  (tool) => {
    const { policy, ownFile, mcp } = underRules("");
    const { remedy = "" } = policy.decide({
      type: "mcp",
      extension: "notes",
      server: "main",
      tool,
    });
    writeFileSync(ownFile, remedy.slice(remedy.indexOf("\n")));
    expect([mcp("notes", "main", tool), mcp("notes", "main", "else")]).toEqual(["allow", "ask"]);
  },
);

test("no mode allows what would ask", () => {
  expect(underRules('approval_policy = "never"').bash("ls")).toBe("deny");
  expect(underRules('sandbox_mode = "danger-full-access"').bash("ls")).toBe("ask");
  const readOnly = underRules(GIT, {}, { sandbox: "read-only" });
  expect([readOnly.bash("git status"), readOnly.edit("a"), readOnly.read("a")]).toEqual([
    "deny",
    "deny",
    "allow",
  ]);
});

test("hosts are limited by sandbox.toml and by network_access", () => {
  const { connect } = underRules("", { "sandbox.toml": 'allow = ["Example.com"]' });
  const urls = [
    "https://api.example.com/x",
    "https://badexample.com",
    "https://example.com@other.test",
  ];
  expect(urls.map(connect)).toEqual(["allow", "deny", "deny"]);
  const offline = underRules("[sandbox_workspace_write]\nnetwork_access = false");
  expect(offline.connect("https://example.com")).toBe("deny");
});

test("the rules in ~/.cortex are the user's, and need no approval", () => {
  writeFiles(process.env.HOME!, {
    ".cortex/permissions.toml": 'allow = ["make test"]\ndeny = ["*.env"]',
  });
  const { bash, read } = underRules("");
  expect([bash("make test"), bash("make clean"), read("a/.env")]).toEqual(["allow", "ask", "deny"]);
});

describe("a project's rules", () => {
  test("tighten at once", () => {
    const { bash, edit } = underRules(GIT, {
      "permissions.toml": 'ask = ["git status"]\ndeny = ["dist/*"]',
    });
    expect([bash("git status"), bash("git log"), edit("dist/a")]).toEqual(["ask", "allow", "deny"]);
  });

  test("loosen only while that digest is approved, and never past a deny", async () => {
    const config = 'sandbox_mode = "workspace-write"\n[permission]\nbash = "allow"\n';
    const { workspace, bash } = underRules(`sandbox_mode = "read-only"\n${GIT}`, {
      "config.toml": config,
    });
    expect(bash("make")).toBe("deny");
    const { digest, loosens } = reviewRules(workspace, "config.toml");
    expect(loosens).toHaveLength(2);
    expect((await refusal(approveRules(workspace, "config.toml", "0".repeat(64)))).code).toBe(
      "digest-mismatch",
    );

    await approveRules(workspace, "config.toml", digest);
    expect([bash("make"), bash("git push")]).toEqual(["allow", "deny"]);
    writeFiles(workspace.root, { ".cortex/config.toml": `${config} ` });
    expect(bash("make")).toBe("deny");
    writeFiles(workspace.root, { ".cortex/config.toml": config });
    await revokeRules(workspace, "config.toml");
    expect(bash("make")).toBe("deny");
  });
});

describe("a rules file", () => {
  test("with a BOM and CRLF reads like a clean one", () => {
    const { bash } = underRules(`\ufeff\r\n${GIT.replaceAll("\n", "\r\n")}`);
    expect([bash("git log"), bash("git push")]).toEqual(["allow", "deny"]);
  });

  test.each([
    { "config.toml": "[permission" },
    { "config.toml": '[permission]\nbash = "maybe"' },
    { "config.toml": Buffer.from("\ufeff[permission]", "utf16le") },
    { "permissions.toml": 'denny = ["rm *"]' },
    { "permissions.toml": 'allow = ["*"]' },
    { "sandbox.toml": 'allow = ["https://example.com"]' },
    { "config.toml": "#".repeat(2 ** 21) },
  ])("that cannot be read denies everything, by name (%#)", (files) => {
    const { policy, workspace } = underRules("", files as any);
    const { verdict, reason } = policy.decide({ type: "read", path: workspace.root });
    expect(verdict).toBe("deny");
    expect(reason).toContain(Object.keys(files)[0]);
  });

  test("that is a folder denies too", () => {
    const { read, workspace } = underRules("");
    mkdirSync(join(workspace.root, ".cortex/permissions.toml"));
    expect(read("a")).toBe("deny");
  });

  test("is listed with its counts and the keys that are not enforced", () => {
    const { workspace } = underRules(`[permission]\ndoom_loop = "deny"\n${GIT}`, {
      "permissions.toml": 'allow = ["make"]',
    });
    expect(permissionsOverview(workspace)).toMatchObject({
      counts: { allow: 2, ask: 1, deny: 1 },
      files: [{ status: "pending" }, { status: "active" }],
      notEnforced: [{ key: "permission.doom_loop" }],
    });
  });
});
