import { describe, expect, it } from "vitest";
import { MINIMAL, readPlugin, refusalOf } from "../../../testing/plugin.ts";

const FILES = { "server.mjs": "", "main.py": "", "bin/my tools/serve": "", "run.sh": "" };

function manifestOf([command, ...args], credentials = []) {
  const permissions = ["mcp.start"];
  return { ...MINIMAL, permissions, mcp: [{ name: "a", command, args, permissions, credentials }] };
}

const cases = (...lines) => lines.map((line) => [line.split(" ")]);

describe("no shell layer", () => {
  it.each([
    "sh",
    "/bin/bash",
    "BASH.EXE",
    "bash-5.2",
    "./zsh",
    "ksh93",
    "cmd.exe",
    "PowerShell",
    "C:\\Program Files\\PowerShell\\7\\pwsh.exe",
    "node server.mjs",
    " node",
    "/bin/sh -c a/b",
    "/usr/bin/node dist/a.js",
    "./serve --stdio",
    "a|b",
    "a;b",
    "a&&b",
    "$HOME/a",
    "`a`",
    "%APPDATA%\\a.exe",
    "~/a",
    "a\nb",
    "../a",
    "bin/../../a",
    "..\\a",
    "C:a",
  ])("refuses the command %j", (command) => {
    const { problems } = refusalOf(() => readPlugin(manifestOf([command])));
    expect(problems).toMatchObject([{ field: "mcp[0].command" }]);
  });

  it.each(
    cases(
      "env bash -c a",
      "/usr/bin/env -u node SH",
      "env -S a",
      "env -iSa",
      "env --split-string=a",
      "env KEY=SECRET node server.mjs",
      "timeout 5 env sh",
      "busybox sh",
      "sudo -s",
      "npx -c a",
      "NPX.CMD --call=a",
      "npx -p a -c b",
      "npx -y bash",
      "npm exec -c a",
      "npm exec a -c b",
      "npx --cache a -c b",
      "pnpm dlx --shell-mode a",
      "env npx -c a",
      "uv run bash",
      "npx cross-env sh",
    ),
  )("refuses %j", (words) => {
    const { problems } = refusalOf(() => readPlugin(manifestOf(words)));
    expect(problems).toMatchObject([{ field: expect.stringContaining("mcp[0].args[") }]);
    expect(JSON.stringify(problems)).not.toContain("SECRET");
  });

  it.each([
    ...cases(
      "env node server.mjs --stdio shell=bash",
      "npx -y some-server -c a.json --shell bash",
      "npx -y @scope/shell",
      "npx @scope/fish",
      "shellcheck-mcp",
      "ssh-mcp",
      "./run.sh",
      "docker run -e A=b image",
    ),
    [["C:\\Program Files (x86)\\nodejs\\node.exe", "server.mjs"]],
    [["./bin/my tools/serve"]],
  ])("accepts %j", (words) => {
    expect(readPlugin(manifestOf(words), FILES).warnings).toEqual([]);
  });

  it("keeps arguments literal, and shows where each one ends", () => {
    const args = ["server.mjs", "a b & c", "", "$HOME"];
    const { contributions, boundaries, warnings } = readPlugin(
      manifestOf(["node", ...args]),
      FILES,
    );
    expect(contributions[0].transport.args).toEqual(args);
    expect(boundaries[0].details).toEqual(["node server.mjs 'a b & c' '' '$HOME'"]);
    expect(warnings).toMatchObject([{ field: "mcp[0].args[3]" }]);
  });
});

describe("credential names", () => {
  const read = (name) => readPlugin(manifestOf(["a"], [{ name }]));

  it.each([
    "PATH",
    "Path",
    "node_options",
    "LD_PRELOAD",
    "dyld_insert_libraries",
    "PYTHONPATH",
    "BASH_ENV",
    "npm_config_registry",
    "PLUGSEAL_VAULT_KEY",
  ])("refuses %s", (name) => {
    expect(refusalOf(() => read(name)).problems).toMatchObject([
      { field: "mcp[0].credentials[0].name" },
    ]);
  });

  it.each(["LDAP_PASSWORD", "NODE_AUTH_TOKEN", "PYTHONANYWHERE_TOKEN", "VAULT_PATH", "apiKey"])(
    "accepts %s",
    (name) => {
      expect(read(name).contributions[0].credentials[0].name).toBe(name);
    },
  );
});

describe("a server's code", () => {
  const caveatOf = (words) => readPlugin(manifestOf(words), FILES).boundaries[0].caveat;

  it.each(
    cases(
      "node server.mjs",
      "node --no-warnings ./server.mjs -e",
      "python3.12 -u main.py",
      "deno run --allow-read server.mjs",
      ".\\run.sh",
    ),
  )("is sealed in %j", (words) => {
    expect(caveatOf(words)).toBeUndefined();
  });

  it.each(
    cases(
      "npx -y a",
      "uvx a",
      "npx tsx server.mjs",
      "docker run a",
      "a",
      "a server.mjs",
      "node",
      "node /opt/a.js server.mjs",
      "node ../server.mjs",
      "node gone.mjs",
      "node -e server.mjs",
      "node --import=a server.mjs",
      "node --title server.mjs /opt/a.js",
      "python -m a main.py",
    ),
  )("is not sealed in %j", (words) => {
    expect(caveatOf(words)).toContain("not sealed");
  });

  it.each(
    cases("node server.mjs", "node dist/index", "./serve", "uv run main.py", "npx tsx src/a.ts"),
  )("is needed beside %j", (words) => {
    expect(refusalOf(() => readPlugin(manifestOf(words), {}, { mode: "file" })).code).toBe(
      "needs-folder",
    );
    expect(readPlugin(manifestOf(words)).warnings).toMatchObject([
      { message: expect.stringContaining("not in the package") },
    ]);
  });

  it.each(
    cases(
      "npx -y chart.js",
      "python -m a",
      "node /opt/a.js",
      "node -e a.js",
      "a https://example.com/a.js",
      "docker run a b.js",
    ),
  )("is not needed beside %j", (words) => {
    expect(readPlugin(manifestOf(words), {}, { mode: "file" }).warnings).toEqual([]);
  });
});
