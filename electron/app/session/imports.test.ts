import { expect, test } from "vitest";
import { serveGitHub, skillFiles } from "../../testing/github/vitest.ts";
import { openWindow } from "../../testing/window.ts";
import { refusal } from "../../testing/workspace.ts";

async function selectEntryOf(files) {
  const github = await serveGitHub();
  const plugins = [{ name: "far", source: { source: "github", repo: "other/far" }, skills: "./a" }];
  github.create("acme/market", { ".claude-plugin/marketplace.json": JSON.stringify({ plugins }) });
  github.create("other/far", files);
  const session = openWindow();
  const { token } = await session.call("scanRemote", { source: "acme/market" });
  return session.call("previewCandidate", { scan: token, index: 0 });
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
