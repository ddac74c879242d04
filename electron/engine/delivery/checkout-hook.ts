import { spawnSync } from "node:child_process";
import { lstatSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { agentName } from "../../../shared/agent-names.ts";
import type { AgentId } from "../../../shared/delivery.ts";
import { hintText, suggest } from "../../../shared/hint.ts";
import { ADAPTERS } from "../agents/table.ts";
import { realTarget } from "../base/files/real-target.ts";
import { ifReachable } from "../base/files/system-error.ts";
import { repositoryOf } from "../base/git-worktree.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Link, OwnedEntry } from "../state/deliveries-schema.ts";
import { launcherPath, shellWord } from "./launcher.ts";
import type { WantedEntry } from "./plan-entries.ts";

const GIT_TIMEOUT_MS = 5000;
const OWNER_MAY_RUN = 0o100;
const SHELL_SCRIPT = /^#! ?\S*\/(env +)?(ba|da|k|z)?sh( -\w+)?\n/;

export interface CheckoutHook {
  wanted: WantedEntry[];
  notes: string[];
}

const NONE: CheckoutHook = { wanted: [], notes: [] };

/** The user's own config counts, so git gets the user's environment. */
function setsHooksPath(gitFolder: string): boolean {
  const args = ["--git-dir", gitFolder, "config", "--get", "core.hooksPath"];
  // Windows looks for a program in the working folder first.
  const options = { cwd: dirname(process.execPath), timeout: GIT_TIMEOUT_MS, windowsHide: true };
  return spawnSync("git", args, options).status === 0;
}

function obstacleAt(file: string): string | undefined {
  if (realTarget(file) !== file) {
    return "Git's post-checkout hook is behind a link.";
  }
  const stats = ifReachable(() => lstatSync(file));
  if (stats === undefined) {
    return undefined;
  }
  const runs = stats.isFile() && (process.platform === "win32" || stats.mode & OWNER_MAY_RUN);
  return runs && SHELL_SCRIPT.test(ifReachable(() => readFileSync(file, "utf8")) ?? "")
    ? undefined
    : "Your post-checkout hook is not a shell script that git runs.";
}

/** Git passes a commit of all zeros when there was no checkout before. It never fails one. */
function scriptFor(home: string, inner: string): string {
  const [launcher, folder] = [launcherPath(home), `./${inner}`].map((path) =>
    shellWord(path.replaceAll(sep, "/")),
  );
  return `# Gives a new worktree the extensions that you approved for this project.
case "\${1-}" in
  *[!0]*) ;;
  *) [ -f .git ] && ${launcher} sync -C ${folder} </dev/null >/dev/null 2>&1 || true ;;
esac`;
}

/** Such an agent runs the main checkout's hooks, but only in a worktree that has their folder. */
function folderNote(workspace: Workspace, agent: AgentId): string[] {
  const { hooks, places } = ADAPTERS[agent];
  const file = hooks?.inWorktree === "hooks" ? places(workspace).hooks : undefined;
  if (file === undefined) {
    return [];
  }
  const folder = relative(workspace.root, dirname(file));
  return [
    `Until then, ${agentName(agent)} runs no guard there, unless a file in ${folder} is committed, such as an empty .gitkeep.`,
  ];
}

/**
 * The block in git's `post-checkout` hook, for agents that would find nothing in a new worktree.
 * With `owned`, git is not asked again where its hooks are.
 */
export function checkoutHook(
  workspace: Workspace,
  links: Link[],
  owned?: OwnedEntry[],
): CheckoutHook {
  const { root, personal, worktree, home, stateFolder } = workspace;
  if (worktree !== undefined) {
    const note = `This is a git worktree of ${worktree.project.root}. A link is the project's, and delivers there and to each of its worktrees.`;
    const hook = checkoutHook(worktree.project, links, owned && []);
    const named = hook.wanted.map(({ entry }) => `New ones get theirs through ${entry.file}.`);
    return { wanted: [], notes: [[note, ...named].join(" "), ...hook.notes] };
  }
  const repository = personal || links.length === 0 ? undefined : repositoryOf(root);
  if (repository === undefined) {
    return NONE;
  }
  const { gitFolder, inner, isBare } = repository;
  const isAtTop = !isBare && inner === "";
  const agents = links
    .map(({ agent }) => agent)
    .filter((agent) => !(isAtTop && ADAPTERS[agent].hooks?.inWorktree === "settings"));
  if (agents.length === 0 || owned?.length === 0) {
    return NONE;
  }
  const file = join(realTarget(gitFolder) ?? gitFolder, "hooks", "post-checkout");
  const isElsewhere = owned === undefined && setsHooksPath(gitFolder);
  const obstacle = isElsewhere ? "Git's core.hooksPath names your own hooks." : obstacleAt(file);
  if (obstacle !== undefined) {
    const note = hintText(
      suggest(
        `${obstacle} Plugseal leaves that alone. Deliver to each new worktree from inside it, or from your own post-checkout hook.`,
        "sync",
      ),
    );
    const folders = isBare ? [] : agents.flatMap((agent) => folderNote(workspace, agent));
    return { wanted: [], notes: [note, ...folders] };
  }
  const name = `worktrees-${basename(stateFolder).slice(0, 12)}`;
  const text = scriptFor(home, inner);
  const entry = { file, type: "text-block", name, text, comment: "hash", script: true } as const;
  return {
    wanted: [{ kind: "git-hook", name: "delivery to new worktrees", agents, entry }],
    notes: [],
  };
}
