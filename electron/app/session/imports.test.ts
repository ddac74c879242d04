import { expect, test } from "vitest";
import { Refusal } from "../../../shared/failure.ts";
import { serveGitHub, skillFiles } from "../../testing/github/vitest.ts";
import { openWindow } from "../../testing/window.ts";

async function selectEntryOf(files) {
  const github = await serveGitHub();
  const plugins = [{ name: "far", source: { source: "github", repo: "other/far" }, skills: "./a" }];
  github.create("acme/market", { ".claude-plugin/marketplace.json": JSON.stringify({ plugins }) });
  github.create("other/far", files);
  const session = openWindow();
  const { token } = await session.call("scanRemote", { source: "acme/market" });
  const [outcome] = await session.call("preview", { offers: [{ scan: token, index: 0 }] });
  if (!outcome.ok) {
    throw Refusal.from(outcome.error);
  }
  return outcome.value;
}

test("a candidate of another repository is reviewed as its entry defines it", async () => {
  const { review } = await selectEntryOf(skillFiles("a"));
  expect(review).toMatchObject({
    id: "far",
    contributions: [{ kind: "skill" }],
    origin: { repository: "other/far", listedBy: { marketplace: { repository: "acme/market" } } },
  });
});

test("the review warns where an entry's parts cannot be applied", async () => {
  const { review } = await selectEntryOf({ ".codex-plugin/plugin.json": '{ "name": "far" }' });
  expect(review.warnings).toMatchObject([{ message: expect.stringContaining("(skills) is not") }]);
});
