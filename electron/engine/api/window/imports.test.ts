import { expect, test } from "vitest";
import { serveGitHub, skillFiles } from "../../../testing/github/vitest.ts";
import { refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { Imports } from "./imports.ts";
import { Network } from "./network.ts";

async function selectEntryOf(files) {
  const github = await serveGitHub();
  const plugins = [{ name: "far", source: { source: "github", repo: "other/far" }, skills: "./a" }];
  github.create("acme/market", { ".claude-plugin/marketplace.json": JSON.stringify({ plugins }) });
  github.create("other/far", files);
  const network = new Network({ showProgress: () => undefined, proxyFor: async () => undefined });
  const imports = new Imports(scratchWorkspace(), network);
  const { token } = await imports.scanRemote({ source: "acme/market" });
  return imports.previewCandidate({ scan: token, index: 0 });
}

test("an entry that defines a plugin in another repository says to scan that", async () => {
  expect(await refusal(selectEntryOf(skillFiles("a")))).toMatchObject({
    message: expect.stringContaining("does not apply a marketplace entry's definition"),
    hint: expect.stringContaining("Scan https://github.com/other/far"),
  });
});

test("the review of a plugin in another repository warns that its entry is not applied", async () => {
  const { review } = await selectEntryOf({ ".claude-plugin/plugin.json": '{ "name": "far" }' });
  expect(review.warnings).toMatchObject([{ message: expect.stringContaining("(skills) is not") }]);
});
