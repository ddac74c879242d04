import { dirname } from "node:path";
import { expect, test } from "vitest";
import { packageFolder } from "../../testing/scratch.ts";
import { scratchWorkspace, skillText } from "../../testing/workspace.ts";
import { openFromSource } from "../formats/package.ts";
import { openPath } from "../sources/open.ts";
import { fromOrigin } from "./fetch-locked.ts";

test.each([
  [false, ["pdf", "go"]],
  [true, ["pdf"]],
])("a locked entry is fetched as it was locked (picked only: %s)", async (pickedOnly, names) => {
  const plugins = [{ name: "docs", source: "./", strict: false, skills: ["./skills/pdf"] }];
  const market = packageFolder("market", {
    ".claude-plugin/marketplace.json": JSON.stringify({ plugins }),
    "skills/pdf/SKILL.md": skillText("pdf"),
    "skills/other/SKILL.md": skillText("other"),
    "commands/go.md": "Go.",
  });
  const options = { entry: "docs", pickedOnly };
  const { snapshot, origin } = await openFromSource(await openPath(market), "", options);
  const slot = { kind: "plugin", id: "docs" };
  const locked = { ...slot, digest: snapshot.digest, origin: { ...origin, path: "market" } };

  const fetched = await fromOrigin(
    { ...scratchWorkspace(), root: dirname(market) },
    slot,
    locked,
    undefined,
  );

  expect(fetched.snapshot.digest).toBe(snapshot.digest);
  expect(fetched.extension.contributions.map(({ name }) => name)).toEqual(names);
});
