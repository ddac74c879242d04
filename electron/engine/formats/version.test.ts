import { expect, test } from "vitest";
import { cortexFiles } from "../../testing/cortex.ts";
import { openSource, serveGitHub } from "../../testing/github/vitest.ts";
import { refusal } from "../../testing/workspace.ts";
import { newAccess } from "../api/access.ts";
import { openFromSource } from "./package.ts";
import { selectVersion } from "./version.ts";

test("a version is taken from its tag, provided that the manifest there agrees", async () => {
  const github = await serveGitHub();
  const repository = github.create("acme/tally", await cortexFiles({ version: "1.0.0" }));
  repository.tag("1.0.0");
  repository.commit(await cortexFiles({ version: "1.1.0" }));
  repository.tag("v1.1.0");
  repository.tag("v1.2.0");
  repository.commit(await cortexFiles({ version: "2.0.0" }));

  const readAt = async (ref?: string) =>
    openFromSource(await openSource("acme/tally", newAccess(), ref), "");
  const latest = await readAt();
  const select = (version: string, offered = latest) => selectVersion(offered, version, readAt);

  expect(await select("v2.0.0")).toBe(latest);
  expect((await select("1.0.0")).extension.version).toBe("1.0.0");
  expect((await select("1.1.0")).extension.version).toBe("1.1.0");
  expect((await refusal(select("1.2.0"))).message).toBe(
    "The source holds tally with version 2.0.0, and not 1.2.0.",
  );
  // A ref that the user chose is never swapped for another.
  expect((await refusal(select("1.0.0", await readAt("main")))).code).toBe("not-found");
});
