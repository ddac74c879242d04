import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { cliJson, install, installedAt, skillText } from "../support/packages.ts";
import { CLI, type Sandbox } from "../support/sandbox.ts";
import { stateOf } from "./state.ts";

function writeSkill(sandbox: Sandbox, folder: string, name: string, body = "Be brief.") {
  const files = { "SKILL.md": skillText(name, "Helps.", body), "notes/more.md": body };
  return sandbox.write(`${folder}/${name}`, files);
}

function writePlugin(sandbox: Sandbox) {
  const permissions = ["mcp.start"];
  const token = { name: "TOKEN", label: "Token", description: "A.", required: true, secret: true };
  const manifest = {
    manifestVersion: 1,
    id: "desk",
    name: "Desk",
    version: "1.0.0",
    description: "Files tickets.",
    permissions,
    contributions: ["mcp"],
    mcp: [{ name: "api", command: "node", args: ["api.mjs"], permissions, credentials: [token] }],
  };
  return sandbox.write("desk", { "plugin.json": JSON.stringify(manifest), "api.mjs": "" });
}

export function saveToken({ project: cwd, env }: Sandbox) {
  const args = [CLI, "credentials", "set", "desk", "api", "TOKEN"];
  execFileSync(process.execPath, args, { cwd, env, input: "a-made-up-token" });
}

/** A project with a skill, a plugin with a credential, two linked agents and a lockfile. */
export async function furnish(sandbox: Sandbox): Promise<void> {
  const { project: cwd, env } = sandbox;
  env.PLUGSEAL_VAULT_KEY = Buffer.alloc(32, 9).toString("base64");
  execFileSync("git", ["init", "--quiet", "--template="], { cwd, env });
  await install(sandbox, writeSkill(sandbox, "source", "tidy"));
  await install(sandbox, writePlugin(sandbox));
  saveToken(sandbox);
  await cliJson(sandbox, "link", "claude");
  await cliJson(sandbox, "link", "codex");
  await cliJson(sandbox, "lock");
}

/** Each makes a furnished project ready, and gives the arguments of its command. */
export const CHANGES: Record<string, (sandbox: Sandbox) => Promise<string[]>> = {
  async import(sandbox) {
    for (const name of ["one", "two", "three", "four"]) {
      writeSkill(sandbox, "more", name);
    }
    return ["import", join(sandbox.root, "more"), "--all"];
  },
  async enable(sandbox) {
    const { imported } = await cliJson(sandbox, ...(await CHANGES.import!(sandbox)));
    const digests = imported.map((row: any) => row.digest);
    return ["enable", ...imported.map((row: any) => row.id), "--accept", ...digests];
  },
  async update(sandbox) {
    const source = writeSkill(sandbox, "source", "tidy", "Be thorough.");
    return ["update", "tidy", "--accept", (await cliJson(sandbox, "review", source)).digest];
  },
  async sync(sandbox) {
    await cliJson(sandbox, ...(await CHANGES.enable!(sandbox)));
    // One has drifted, one copy was edited, and the rest of one agent's copies were deleted.
    appendFileSync(join(installedAt(sandbox, "skill", "one"), "SKILL.md"), "Drift.");
    appendFileSync(join(sandbox.project, ".claude/skills/tidy/SKILL.md"), "An edit.");
    rmSync(join(sandbox.project, ".agents"), { recursive: true });
    return ["sync"];
  },
  remove: async () => ["remove", "tidy", "desk", "-y"],
};

export async function runWithFault(sandbox: Sandbox, args: string[], fault: object) {
  const preload = join(import.meta.dirname, "fault.cjs");
  const child = spawn(process.execPath, ["--require", preload, CLI, ...args, "--json"], {
    cwd: sandbox.project,
    env: { ...sandbox.env, ...fault },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  return { code, json: stdout === "" ? undefined : JSON.parse(stdout) };
}

const AS_IT_IS = { recursive: true, verbatimSymlinks: true };

/** Runs a command once undisturbed, to learn both of its states and how many calls it makes. */
export async function rehearse(sandbox: Sandbox, args: string[], FAULT: string, read = stateOf) {
  const saved = (name: string) => join(sandbox.root, `saved-${name}`);
  const folders = Object.entries({ project: sandbox.project, home: sandbox.plugsealHome });
  for (const [name, folder] of folders) {
    rmSync(saved(name), { recursive: true, force: true });
    cpSync(folder, saved(name), AS_IT_IS);
  }
  const before = read(sandbox);
  const FAULT_CALLS_FILE = saved("calls");
  const { code } = await runWithFault(sandbox, args, { FAULT, FAULT_CALLS_FILE });
  const paths: string[] = JSON.parse(readFileSync(FAULT_CALLS_FILE, "utf8"));
  return {
    code,
    before,
    after: read(sandbox),
    calls: paths.length,
    /** What each call changes. */
    paths,
    reset() {
      for (const [name, folder] of folders) {
        // The folder itself stays, or it would be another project.
        for (const entry of readdirSync(folder)) {
          rmSync(join(folder, entry), { recursive: true });
        }
        cpSync(saved(name), folder, AS_IT_IS);
      }
    },
  };
}
