import { join } from "node:path";
import { copyExample } from "../../electron/testing/example.ts";
import { approveBoundaries, test } from "../support/gateway.ts";
import { cliJson } from "../support/packages.ts";
import { expect } from "../support/sandbox.ts";

test("the example is built and packed, its tool answers and its hook denies a call", async ({
  sandbox,
  serve,
}) => {
  const folder = copyExample(sandbox.root, "starter");
  expect(await cliJson(sandbox, "plugin", "build", "-p", folder)).toMatchObject({
    artifact: join(folder, "plugin.wasm"),
  });
  const { archive, digest } = await cliJson(sandbox, "plugin", "publish", "-p", folder);
  await cliJson(sandbox, "install", archive, "--accept", digest);
  await approveBoundaries(sandbox, "starter");
  const files = await cliJson(sandbox, "new", "files", "--format", "codeagent", "-o", sandbox.root);
  await cliJson(sandbox, "install", files.folder, "--accept", files.digest);
  sandbox.write(sandbox.project, { "docs/guide.md": "Read me.", ".env/KEY": "1" });
  const { call } = await serve();

  const counted = await call("starter__count-words", { text: 'one "two"\n三 \\four' });
  expect(JSON.parse(counted.text)).toEqual({ words: 4 });
  const name = 'Zoë "😀"\\ {,]';
  expect(await call("starter__greet", { name })).toEqual({
    text: `Hello, ${name}!`,
    isError: false,
  });
  expect(await call("files__list-files", { path: ".env" })).toEqual({
    text: expect.stringContaining("A .env file holds secrets."),
    isError: true,
  });
  expect(await call("files__list-files", { path: "docs" })).toEqual({
    text: expect.stringContaining("guide.md"),
    isError: false,
  });
});

for (const flags of [[], ["--typescript", "--advanced"]]) {
  test(`${["plugin new", ...flags].join(" ")} runs with no compiler`, async ({ sandbox }) => {
    const isNative = flags.length > 0;
    const { folder, digest } = await cliJson(sandbox, "plugin", "create", "my_plugin", ...flags);
    expect(await cliJson(sandbox, "plugin", "check", "-p", folder)).toMatchObject({
      valid: true,
      executed: false,
      id: "my_plugin",
      runtime: isNative ? "node" : "wasm",
    });
    const trust = isNative ? ["--trust-code"] : [];
    await cliJson(sandbox, "install", folder, "--accept", digest, ...trust);
    expect(await cliJson(sandbox, "plugin", "run", "my_plugin", "greet")).toMatchObject({
      success: true,
      result: { data: "Hello, world!" },
    });
  });
}
