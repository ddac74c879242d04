export interface Protection {
  /** What the path is, to follow "it is". */
  what: string;
  readable: boolean;
}

interface ProtectedName extends Protection {
  /** One name, or a folder and a name in it. */
  names: string[];
}

export const OWN_STATE: Protection = { what: "Plugseal's own state or rules", readable: false };
const GIT: Protection = { what: "git's own folder", readable: false };
const CONFIGURATION: Protection = { what: "an agent's configuration", readable: false };
const INSTRUCTIONS: Protection = { what: "an agent's instructions", readable: true };
const KEYS: Protection = { what: "a store of keys or passwords", readable: false };
// Not readable, because people export their tokens in these.
const START_UP: Protection = { what: "run when a shell or session starts", readable: false };

function group(protection: Protection, paths: string[]): ProtectedName[] {
  return paths.map((path) => ({ ...protection, names: path.split("/") }));
}

/** Protected at any depth. */
export const ANYWHERE: ProtectedName[] = [
  ...group(OWN_STATE, [".plugseal", ".codeagent", "plugseal.lock.json", ".cortex", ".codework"]),
  ...group(GIT, [".git"]),
  ...group(CONFIGURATION, [
    ".agents",
    ".claude",
    ".claude.json",
    ".claude.json.backup",
    ".codex",
    ".copilot",
    ".cursor",
    ".gemini",
    ".opencode",
    "opencode.json",
    "opencode.jsonc",
    ".config/opencode",
    ".mcp.json",
    ".vscode/mcp.json",
    ".vscode/settings.json",
    ".github/agents",
    ".github/chatmodes",
    ".github/copilot",
    ".github/hooks",
    ".github/mcp.json",
    ".github/prompts",
    ".github/skills",
  ]),
  ...group(INSTRUCTIONS, [
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".cursorrules",
    ".github/copilot-instructions.md",
    ".github/instructions",
  ]),
];

/** Closed to confined code at any depth too, but not to the file tools. */
export const RUN_LATER: ProtectedName[] = group(
  { what: "run by a shell, git or an editor", readable: true },
  `.bash_profile .bashrc .devcontainer .devcontainer.json .dir-locals.el .envrc .exrc .gitconfig
  .githooks .github .gitmodules .husky .idea .lefthook .lefthook.yml .mise.toml .mise.local.toml
  .npmrc .nvim.lua .nvimrc .pre-commit-config.yaml .profile .vscode .yarnrc.yml .zed .zprofile
  .zshenv .zshrc lefthook.yml lefthook-local.yml mise.toml mise.local.toml`.split(/\s+/),
);

/** What Claude Code runs or obeys in `.claude`, and the scripts that its settings tend to name. */
export const CLAUDE_RUNS: string[] =
  `settings*.json *mcp*.json launch.json scheduled_tasks.json CLAUDE*.md loop.md agent-memory* agents
  commands hooks output-styles plugins rules scripts skills workflows worktrees .claude-plugin
  *.sh *.py *.js *.mjs *.cjs *.ts`.split(/\s+/);

/** Protected directly below the user's home folder. */
export const AT_HOME: ProtectedName[] = [
  ...group(KEYS, [
    ".ssh",
    ".gnupg",
    ".aws",
    ".azure",
    ".kube",
    ".docker",
    ".password-store",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".git-credentials",
    ".cargo/credentials.toml",
    ".config/gh",
    ".config/gcloud",
    ".config/github-copilot",
    ".local/share/keyrings",
    ".local/share/kwalletd",
    ".local/share/opencode",
    ".mozilla",
    ".config/BraveSoftware",
    ".config/chromium",
    ".config/google-chrome",
    ".config/microsoft-edge",
    "Library/Keychains",
    "AppData/Roaming/Microsoft/Credentials",
    "AppData/Local/Microsoft/Credentials",
    ".bash_history",
    ".zsh_history",
  ]),
  ...group(START_UP, [
    ".profile",
    ".bashrc",
    ".bashrc.d",
    ".bash_profile",
    ".bash_login",
    ".bash_logout",
    ".bash_aliases",
    ".zshrc",
    ".zshenv",
    ".zprofile",
    ".zlogin",
    ".zlogout",
    ".cshrc",
    ".tcshrc",
    ".kshrc",
    ".login",
    ".xprofile",
    ".pam_environment",
    ".config/fish",
    ".config/nushell",
    ".config/powershell",
    ".config/autostart",
    ".config/environment.d",
    ".config/systemd",
    "Library/LaunchAgents",
    "Documents/PowerShell",
    "Documents/WindowsPowerShell",
    "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup",
  ]),
  ...group({ ...GIT, what: "git's configuration" }, [".gitconfig", ".config/git"]),
  ...group(CONFIGURATION, [
    ".config/Code/User",
    "Library/Application Support/Code/User",
    "AppData/Roaming/Code/User",
  ]),
];

/** Variables that move a protected file or folder. */
export const MOVED_BY: Record<string, Protection> = {
  PLUGSEAL_ORG_POLICY_DIR: OWN_STATE,
  CORTEX_ORG_POLICY_DIR: OWN_STATE,
  PLUGSEAL_AGENT_POLICY_DIR: CONFIGURATION,
  CLAUDE_CONFIG_DIR: CONFIGURATION,
  CODEX_HOME: CONFIGURATION,
  COPILOT_HOME: CONFIGURATION,
  OPENCODE_CONFIG: CONFIGURATION,
  OPENCODE_CONFIG_DIR: CONFIGURATION,
};

/** One spelling for the names that macOS or Windows would take for the same file. */
export function foldName(name: string): string {
  const visible = name.normalize("NFKC").replace(/\p{Cf}/gu, "");
  const [withoutStream = ""] = visible.split(":");
  return withoutStream.replace(/(?<![. ])[. ]+$/, "").toLowerCase();
}

/** Gives the entries that begin with a folded name. */
export type NameIndex = (folded: string) => ProtectedName[];

export function indexOf(entries: ProtectedName[]): NameIndex {
  const byFirstName = new Map<string, ProtectedName[]>();
  for (const entry of entries) {
    const first = foldName(entry.names[0] ?? "");
    byFirstName.set(first, [...(byFirstName.get(first) ?? []), entry]);
  }
  return (folded) => byFirstName.get(folded) ?? [];
}

export const startingWith: NameIndex = indexOf(ANYWHERE);
