import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Pair } from "./benchmark.ts";
import { type Project, scratchProject } from "./project.ts";

const MATCHERS = ["Edit|Write", "WebFetch", "mcp__.*"];

export const hook: Benchmark = {
  target: { ratio: 1.5 },
  rounds: 41,
  prepare(folder: string): Pair {
    const project = scratchProject(folder);
    approveGuards(project, join(folder, "project-guards"), []);
    approveGuards(project, join(folder, "personal-guards"), ["--global"]);
    const args = ["hook", "--agent", "claude", "--event", "PreToolUse", "-C", project.cwd];
    const event = (tool: string): string =>
      JSON.stringify({
        hook_event_name: "PreToolUse",
        cwd: project.cwd,
        tool_name: tool,
        tool_input: { command: "npm test" },
      });
    // The guards have to be live for their absence from the timed call to mean anything.
    assert.match(project.plugseal(args, event("Edit")), /checked/);
    assert.equal(project.plugseal(args, event("Bash")), "");
    return {
      subject: {
        label: `hook on an event that none of ${2 * MATCHERS.length} approved hooks matches`,
        run: () => project.plugseal(args, event("Bash")),
      },
      baseline: { label: "node -e 0", run: () => project.node(["-e", "0"]) },
    };
  },
};

function approveGuards(project: Project, source: string, scope: string[]): void {
  const name = scope.length === 0 ? "project-guards" : "personal-guards";
  const command = `echo '{"systemMessage":"checked"}'`;
  const groups = MATCHERS.map((matcher) => ({ matcher, hooks: [{ type: "command", command }] }));
  mkdirSync(join(source, ".claude-plugin"), { recursive: true });
  writeFileSync(
    join(source, ".claude-plugin", "plugin.json"),
    JSON.stringify({ name, description: "Guards tools.", hooks: { PreToolUse: groups } }),
  );
  const review: { digest: string; boundaries: { id: string; hash: string }[] } = JSON.parse(
    project.plugseal(["review", source, "--json"]),
  );
  project.plugseal(["install", source, "--accept", review.digest, ...scope]);
  for (const { id, hash } of review.boundaries) {
    project.plugseal(["approve", name, id, "--accept", hash, ...scope]);
  }
}
