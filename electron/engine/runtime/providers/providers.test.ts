import { expect, test } from "vitest";
import { installProgram, startRuntime } from "../../../testing/programs.ts";
import { refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { resolveTool, runTool } from "./providers.ts";

test("a tool is run by its bare name or the gateway's, and an unknown one is refused", async () => {
  const workspace = scratchWorkspace();
  await installProgram(workspace, {
    id: "echo",
    node: "export default { protocol: 1, init() {}, shutdown() {}, tools: { say: (input) => ({ data: input.text }) } };",
    tables:
      '[[tools]]\nname = "say"\ndescription = "Say"\ninput_schema = { type = "object", properties = { text = { type = "string" } }, required = ["text"], additionalProperties = false }\n',
  });
  const { runtime } = startRuntime(workspace);
  const sealed = await runtime.served.named("echo");
  const run = (tool) => runTool(runtime, { sealed, tool, input: { text: "Hi" } }, async () => true);

  const answer = { type: "program", result: { data: "Hi", notifications: [] } };
  expect(await run("say")).toEqual(answer);
  expect(await run("echo__say")).toEqual(answer);
  expect(resolveTool(sealed, "say").isOwnCode).toBe(true);
  expect((await refusal(run("shout"))).message).toBe("echo has no tool named shout.");
});
