import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decrypt } from "../../electron/engine/state/vault/cipher.ts";
import { startKeyring } from "../../electron/testing/keyring.ts";
import { commandLine } from "../../shared/command-line.ts";
import { CLI, expect, type Sandbox, test } from "../support/sandbox.ts";

test.skip(process.platform !== "linux", "The keyring and the terminal are Linux programs.");

const SECRET = "tok-4f9a-never-in-clear";
const SET = ["credentials", "set", "notes", "tracker", "TOKEN"];
const KEY = Buffer.alloc(32, 9).toString("base64");

const MANIFEST = {
  manifestVersion: 1,
  id: "notes",
  name: "Notes",
  version: "1.0.0",
  description: "Drafts notes.",
  permissions: ["mcp.start"],
  contributions: ["mcp"],
  mcp: [
    {
      name: "tracker",
      command: "node",
      args: ["server.mjs"],
      permissions: ["mcp.start"],
      credentials: [
        { name: "TOKEN", label: "Token", description: "API token.", required: true, secret: true },
      ],
    },
  ],
};

function writePlugin(sandbox: Sandbox, version: string) {
  const manifest = JSON.stringify({ ...MANIFEST, version });
  return sandbox.write(`${version}/notes`, { "plugin.json": manifest, "server.mjs": "" });
}

test.beforeEach(async ({ sandbox }) => {
  expect((await sandbox.cli("import", writePlugin(sandbox, "1.0.0"))).code).toBe(0);
});

function pipe(sandbox: Sandbox, input: string | Buffer) {
  const options = { cwd: sandbox.project, env: sandbox.env, input, encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...SET, "--json"], options);
  expect(stdout + stderr).not.toContain(SECRET);
  return { code: status, json: JSON.parse(stdout) };
}

async function type(sandbox: Sandbox, keys: string) {
  const command = commandLine([process.execPath, CLI, ...SET]);
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
    cwd: sandbox.project,
    env: sandbox.env,
  });
  let screen = "";
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (screen.endsWith("(hidden): ")) {
      child.stdin.write(keys);
    }
  });
  const [code] = await once(child, "close");
  return { code, screen };
}

async function isSet(sandbox: Sandbox) {
  return (await sandbox.cli("credentials", "list", "notes", "--json")).json.credentials[0].set;
}

function savedValue(sandbox: Sandbox) {
  const folder = join(sandbox.plugsealHome, "vault");
  const [entry] = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]!), "utf8")).entries;
  return decrypt(Buffer.from(KEY, "base64"), sandbox.project, entry, entry.encrypted);
}

test("a value needs a keyring, is then in no file, and outlasts an update", async ({ sandbox }) => {
  const refused = pipe(sandbox, SECRET);
  expect(refused).toMatchObject({ code: 1, json: { error: { code: "no-keyring" } } });
  expect(await isSet(sandbox)).toBe(false);

  const keyring = await startKeyring(sandbox.home);
  try {
    Object.assign(sandbox.env, keyring.env);
    expect(pipe(sandbox, SECRET).code).toBe(0);
    const healthy = await sandbox.cli("doctor");
    expect(healthy.stdout).toContain("in the system keyring, with 1 saved value");
    expect(healthy.code).toBe(0);
  } finally {
    await keyring.stop();
  }
  expect(spawnSync("grep", ["-r", SECRET, sandbox.root]).status).toBe(1);
  expect((await sandbox.cli("doctor", "--json")).json.error.code).toBe("check-failed");

  const next = writePlugin(sandbox, "2.0.0");
  const { digest } = (await sandbox.cli("review", next, "--json")).json;
  expect((await sandbox.cli("update", "notes", "--source", next, "--accept", digest)).code).toBe(0);
  expect(await isSet(sandbox)).toBe(true);
  expect((await sandbox.cli("credentials", "clear", "notes", "tracker", "TOKEN")).code).toBe(0);
  expect(await isSet(sandbox)).toBe(false);
});

test("standard input loses a BOM and one line ending, and nothing else", ({ sandbox }) => {
  sandbox.env.PLUGSEAL_VAULT_KEY = KEY;
  pipe(sandbox, `\ufeff${SECRET}\r\n`);
  expect(savedValue(sandbox)).toBe(SECRET);
  pipe(sandbox, " two\nlines\n\n");
  expect(pipe(sandbox, "").json.error.code).toBe("invalid-input");
  expect(pipe(sandbox, Buffer.from(SECRET, "utf16le")).json.error.code).toBe("invalid-input");
  expect(pipe(sandbox, SECRET.repeat(1000)).json.error.code).toBe("limit-exceeded");
  expect(savedValue(sandbox)).toBe(" two\nlines\n");
});

test("the prompt shows nothing, and saves neither Ctrl+C nor half a paste", async ({ sandbox }) => {
  sandbox.env.PLUGSEAL_VAULT_KEY = KEY;
  const { code, screen } = await type(sandbox, `${SECRET}\r`);
  expect(code).toBe(0);
  expect(screen).not.toContain(SECRET);
  expect((await type(sandbox, "half\u0003")).screen).toContain("cancelled");
  expect((await type(sandbox, "one\rtwo")).screen).toContain("takes one line");
  expect(savedValue(sandbox)).toBe(SECRET);
});

test("a value among the arguments is a usage error that does not repeat it", async ({
  sandbox,
}) => {
  for (const stray of [SECRET, `--value=${SECRET}`, `-${SECRET}`]) {
    const { code, stdout, stderr } = await sandbox.cli(...SET, stray);
    expect(code).toBe(2);
    expect(stderr).toContain("never an argument");
    expect(stdout + stderr).not.toContain(SECRET);
  }
});

test("racing refusals rotate the journal once, and audit filters across it", async ({
  sandbox,
}) => {
  const folder = join(sandbox.plugsealHome, "audit");
  appendFileSync(join(folder, "events.jsonl"), `${" ".repeat(4 << 20)}\n`);
  const racers = Array.from({ length: 6 }, () => sandbox.cli(...SET));
  await Promise.all(racers);
  expect(readdirSync(folder).sort()).toEqual(["events.1.jsonl", "events.jsonl"]);

  const found = async (...flags: string[]) =>
    (await sandbox.cli("audit", "--json", ...flags)).json.events.length;
  expect(await found("--kind", "refused")).toBe(6);
  expect(await found("--kind", "imported", "--kind", "refused", "--extension", "NOTES")).toBe(7);
  expect(await found("--extension", "skill:notes")).toBe(0);
  expect((await sandbox.cli("audit", "--kind", "refusal")).code).toBe(2);
});
