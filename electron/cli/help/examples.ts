import type { Command } from "commander";

/** For each command, what follows its name in each of its examples. */
const EXAMPLES: Record<string, string[]> = {
  browse: [""],
  search: ["pdf skills"],
  scan: ["anthropics/skills", "./vendor"],
  review: ["bundled:release-review", "release-review --file server.mjs"],
  inventory: ["", "--global"],

  install: ["bundled:release-review", "./tidy --accept <digest>", ""],
  import: ["./tidy", "./vendor --all"],
  add: ["./word-count.ts"],
  mcp: ["search postgres", "add https://mcp.example.com/mcp"],
  "mcp add": [
    "-- npx -y @modelcontextprotocol/server-memory",
    "registry:io.github.acme/notes",
    "./notes.mcpb",
  ],
  "mcp search": ["postgres"],
  adopt: ["notes", "--undo review-kit"],

  completion: ["bash"],

  enable: ["tidy", "tidy notes --accept <digest> <digest>"],
  disable: ["tidy"],
  approve: ["release-review mcp:release-desk"],
  revoke: ["release-review mcp:release-desk"],
  trust: ["tally"],

  agents: [""],
  link: ["claude", "codex --global --built-in"],
  unlink: ["claude"],
  status: [""],
  plan: ["", "--target codex"],
  sync: [""],

  open: ["."],
  list: ["", "--enabled --json"],
  show: ["release-review"],
  waiting: ["", "--updates", "--leave-off superpowers"],
  outdated: [""],
  update: ["--all", "tidy --accept <digest>"],
  rollback: ["tidy"],
  restore: ["tidy"],
  remove: ["tidy"],
  "trash list": [""],
  "trash recover": ["tidy"],
  moved: ["", "--from /old/disk/shop", "--separate"],
  prune: ["--dry-run", "--older-than 0"],

  verify: ["", "--reviewer <fingerprint>"],
  doctor: ["", "--global", "--fix"],
  audit: ["--limit 20", "--kind refused"],

  serve: ["--sandbox read-only", "release-review release-desk"],
  run: [
    "release-review draft-notes",
    `release-review --tool read-changelog --input '{"path":"NEWS.md"}'`,
  ],
  tools: ["release-review release-desk"],
  "tool list": [""],
  "tool show": ["review-workflow#tool:detector"],
  "tool audit": ["review-workflow#tool:detector"],
  "tool approve": ["review-workflow#tool:detector"],
  "tool revoke": ["review-workflow#tool:detector"],
  hook: ["--agent claude < event.json"],
  "hook list": [""],
  "hook show": ["review-workflow#hook:check-shell"],

  "config list": ["tally"],
  "config set": ["tally greeting Hello"],
  "config reset": ["tally greeting"],
  "credentials list": ["release-review"],
  "credentials set": ["release-review release-desk RELEASE_STAMP_KEY"],
  "credentials clear": ["release-review release-desk RELEASE_STAMP_KEY"],
  login: ["tracker", "tracker issues --no-browser"],
  logout: ["tracker"],
  "permissions list": [""],
  "permissions check": ["bash git status"],
  "permissions set": ['bash allow --pattern "git diff *"'],
  "permissions unset": ['bash --pattern "git diff *"'],
  "permissions approve": [".cortex/config.toml"],
  "permissions revoke": [".cortex/config.toml"],

  lock: [""],
  attest: ["release-review --boundary mcp:release-desk --expires 90d", "release-review --withdraw"],
  "reviewers list": [""],
  "reviewers show": ["<fingerprint>"],
  "reviewers trust": ["<fingerprint>"],
  "reviewers revoke": ["<fingerprint>"],
  "publishers list": [""],
  "publishers revoke": ["<fingerprint>"],

  new: ["tidy", "notes --format codeagent"],
  validate: ["./tidy --strict"],
  build: ["./tally"],
  dev: ["./tally --watch"],
  publish: ["./tally"],
  keygen: [""],
  sign: ["./notes --publisher Example"],

  select: ["review-workflow"],
  unselect: ["review-workflow"],
  decline: ['review-workflow --rule-id no-hooks --reason "Not here"'],
  undecline: ["review-workflow"],
  "instructions enable": ["review-workflow engineering-defaults"],
  "instructions disable": ["review-workflow engineering-defaults"],

  // The other verbs of `plugin` take the examples of the command that they repeat.
  plugin: ["list", "install release-review", "new tally"],
  "plugin new": ["tally"],
  "plugin install": ["release-review", "./tally --accept <digest>"],
  "plugin enable": ["tally"],
  "plugin disable": ["tally"],
  "plugin update": ["tally"],
  "plugin remove": ["tally"],
  "plugin validate": ["./tally"],
  "plugin review": ["review-workflow", "review-workflow --dry-run"],
};

/** Such as `["plugseal", "trash", "recover"]`. */
export function wordsOf(command: Command): string[] {
  return [...(command.parent ? wordsOf(command.parent) : []), command.name()];
}

/** Whole command lines. A group that has none of its own shows the first of each member. */
export function examplesOf(command: Command): string[] {
  const words = wordsOf(command);
  const name = words.slice(1).join(" ");
  const endings = EXAMPLES[name] ?? EXAMPLES[name.replace(/^plugin /, "")];
  if (endings === undefined) {
    return command.commands.flatMap((member) => examplesOf(member).slice(0, 1));
  }
  return endings.map((ending) => [...words, ending].join(" ").trimEnd());
}
