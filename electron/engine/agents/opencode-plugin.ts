/**
 * OpenCode has no hooks in its config, and loads this module instead. It waits for the module
 * before it reads its skills, and an error that a handler throws stops the prompt or the call.
 */
export function checkPlugin(commandFor: (event: string) => string): string {
  const run = (event: string, fields: string): string =>
    `check(${JSON.stringify(commandFor(event))}, { ${fields} })`;
  return `// Written by Plugseal. It checks that what it delivered is as you approved it.
import { exec } from "node:child_process";

export async function Plugseal({ client, directory: cwd }) {
  async function check(command, event) {
    const answer = await new Promise((resolve) => {
      const child = exec(command, { cwd }, (_error, stdout) => resolve(stdout));
      child.stdin.on("error", () => {}).end(JSON.stringify(event));
    });
    if (answer) {
      const { reason } = JSON.parse(answer);
      // OpenCode does not show the text of an error that stops a prompt.
      console.error(reason);
      client?.tui?.showToast({ body: { message: reason, variant: "error" } }).catch(() => {});
      throw new Error(reason);
    }
  }

  await ${run("load", "cwd")};
  return {
    "chat.message": () => ${run("chat.message", "cwd")},
    "tool.execute.before": async ({ tool }) => {
      if (tool === "skill") {
        await ${run("tool.execute.before", "cwd, tool_name: tool")};
      }
    },
  };
}`;
}
