import { join } from "node:path";
import { writeFile } from "../agents/machine.ts";
import { unpackPublished } from "../agents/plugins.ts";

/** security-guidance is not here, since its first hook waits for pip. */
export const PUBLISHED: string[] = [
  "feature-dev",
  "hookify",
  "pr-review-toolkit",
  "ralph-loop",
  "superpowers",
];

export const MADE: string[] = Array.from({ length: 15 }, (_, index) => `kit-${index}`);

export const GREETING = "The first kit is loaded.";

/** One each for the first of the made plugins. */
const HOOKS = [
  { event: "SessionStart", script: `echo ${GREETING}` },
  { event: "PreToolUse", matcher: "Bash", script: "! grep -q forbidden || exit 2" },
  { event: "PostToolUse", matcher: "Edit|Write", script: "cat >/dev/null" },
];

/** About 4 KB. */
function prose(name: string): string {
  return `Follow the steps of ${name} in order, and say what each one changed.\n`.repeat(56);
}

function prompt(name: string): string {
  return `---\nname: ${name}\ndescription: Use it for the work of ${name}.\n---\n${prose(name)}`;
}

function makePlugin(folder: string, name: string, hook?: (typeof HOOKS)[number]): string {
  const root = join(folder, name);
  const write = (path: string, text: string): string => writeFile(join(root, path), text);
  write(".claude-plugin/plugin.json", JSON.stringify({ name, version: "1.0.0" }));
  write("README.md", prose(name));
  for (const skill of ["plan", "build", "check"].map((verb) => `${name}-${verb}`)) {
    write(`skills/${skill}/SKILL.md`, prompt(skill));
    write(`skills/${skill}/reference.md`, prose(skill));
  }
  for (const path of ["commands/start", "commands/finish", "agents/reviewer"]) {
    write(`${path}.md`, prompt(`${name}-${path.split("/")[1]}`));
  }
  if (hook !== undefined) {
    const hooks = [{ type: "command", command: `sh "\${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"` }];
    const declared = { [hook.event]: [{ matcher: hook.matcher, hooks }] };
    write("hooks/hooks.json", JSON.stringify({ hooks: declared }));
    write("hooks/run.sh", `${hook.script}\n`);
  }
  return root;
}

/** Writes the twenty plugins of the `session` benchmark, and gives their folders. */
export function writePlugins(folder: string): string[] {
  return [
    ...PUBLISHED.map((name) => unpackPublished(name, folder)),
    ...MADE.map((name, index) => makePlugin(folder, name, HOOKS[index])),
  ];
}
