import { cpSync, existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { extract } from "tar";
import { ROOT } from "../paths.ts";
import { type Machine, succeeded, writeFile } from "./machine.ts";

const PUBLISHED = join(ROOT, "..", "shared", "data", "plugins");

/** Why a published plugin cannot be tried, if it cannot. */
export function whyNotPublished(name: string): string | undefined {
  return existsSync(join(PUBLISHED, `${name}.tgz`))
    ? undefined
    : `The published plugin ${name} is not beside this checkout, in ${PUBLISHED}.`;
}

export function unpackPublished(name: string, folder: string): string {
  mkdirSync(folder, { recursive: true });
  extract({ file: join(PUBLISHED, `${name}.tgz`), cwd: folder, sync: true, preserveOwner: false });
  return join(folder, name);
}

interface Boundary {
  id: string;
  kind: string;
  hash: string;
}

export interface InstallOptions {
  /** Whether to approve a boundary, or the flags to approve it with. By default, all are. */
  approve?(boundary: Boundary): boolean | string[];
  /** For every command, such as `--global` or `-C <project>`. */
  flags?: string[];
}

/** Reviews, installs and approves a plugin, as its user would. Resolves to its id. */
export async function installPlugin(
  { plugseal }: Machine,
  source: string,
  { approve = () => true, flags = [] }: InstallOptions = {},
): Promise<string> {
  type Review = { id: string; digest: string; boundaries: Boundary[] };
  const { id, digest, boundaries } = await plugseal<Review>("review", source, ...flags);
  await plugseal("install", source, "--accept", digest, ...flags);
  for (const boundary of boundaries) {
    const choice = approve(boundary);
    if (choice !== false) {
      const chosen = choice === true ? [] : choice;
      await plugseal("approve", id, boundary.id, "--accept", boundary.hash, ...chosen, ...flags);
    }
  }
  return id;
}

/** Copies a plugin to where Codex finds skills. Codex then runs none of its hooks or servers. */
export function copyForCodex({ project }: Machine, plugin: string): void {
  cpSync(plugin, join(project, ".agents", "skills", basename(plugin)), { recursive: true });
}

/** Installs plugins, whose folders bear their names, with the agent's own commands. */
export async function installByHand(
  machine: Machine,
  agent: "claude" | "codex",
  plugins: string[],
): Promise<void> {
  const name = "by-hand";
  const market = join(machine.home, name);
  const entries = plugins.map((plugin) => {
    cpSync(plugin, join(market, basename(plugin)), { recursive: true });
    return { name: basename(plugin), source: `./${basename(plugin)}` };
  });
  const catalogue = JSON.stringify({ name, owner: { name: "Tests" }, plugins: entries });
  writeFile(join(market, ".claude-plugin", "marketplace.json"), catalogue);
  const verb = agent === "claude" ? "install" : "add";
  const installs = entries.map((entry) => [verb, `${entry.name}@${name}`]);
  for (const args of [["marketplace", "add", market], ...installs]) {
    succeeded(`${agent} plugin ${args.join(" ")}`, await machine.agent(agent, ["plugin", ...args]));
  }
}
