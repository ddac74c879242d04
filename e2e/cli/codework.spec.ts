import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startRegistry } from "../../electron/testing/npm.ts";
import { expect, test } from "../support/sandbox.ts";

const NAME = "@acme/tidy";
const SETTINGS = '{\n  // What the team uses\n  "plugins": [],\n}\n';

test("a CodeWork plugin is added from a registry, approved, updated and removed", async ({
  sandbox,
}) => {
  const { cli, project } = sandbox;
  const registry = await startRegistry();
  Object.assign(sandbox.env, registry.env, { no_proxy: "127.0.0.1" });
  const mark = join(sandbox.root, "mark");
  const leaveMark = `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(mark)}, "");`;
  const publish = (version: string) =>
    registry.publish(
      {
        name: NAME,
        version,
        exports: "./tidy.mjs",
        dependencies: { pad: "^1" },
        scripts: { postinstall: "node tidy.mjs" },
      },
      { "tidy.mjs": `import "pad"; ${leaveMark}` },
    );
  registry.publish({ name: "pad", version: "1.0.0" }, { "index.js": "" });
  publish("1.0.0");
  sandbox.write(project, { ".codework/settings.jsonc": SETTINGS });
  const settings = () => readFileSync(join(project, ".codework/settings.jsonc"), "utf8");

  try {
    const { json: review } = await cli("plugin", "add", `${NAME}@^1`, "--json");
    expect(review).toMatchObject({ id: "acme-tidy", format: "codework" });
    expect(review.files.map(({ path }) => path)).toContain("node_modules/pad/index.js");
    expect(settings()).toBe(SETTINGS);

    const added = await cli("add", `${NAME}@^1`, "--accept", review.digest);
    expect(added.stdout).toMatch(/Added and enabled acme-tidy.*Awaiting approval.*pad@1\.0\.0/s);
    expect(settings()).toBe(SETTINGS.replace("[]", `[\n    "${NAME}@^1"\n  ]`));
    const { hash } = review.boundaries[0];
    expect((await cli("approve", "acme-tidy", "native-code", "--accept", hash)).code).toBe(0);

    publish("1.1.0");
    const [{ status, latestDigest }] = (await cli("check", "--json")).json.extensions;
    expect(status).toBe("outdated");
    const { json: updated } = await cli("update", "acme-tidy", "--accept", latestDigest, "--json");
    expect(updated.extensions).toMatchObject([
      { version: "1.1.0", status: "enabled", boundaries: [{ id: "native-code", approved: false }] },
    ]);
    expect((await cli("list")).stdout).toContain("enabled, not running");
    expect(readdirSync(project).sort()).toEqual([".codeagent", ".codework", ".git"]);

    await cli("remove", "acme-tidy", "-y");
    expect(settings()).toMatch(/What the team uses\s*"plugins": \[\s*\]/);
    await cli("trash", "recover", "acme-tidy");
    expect(settings()).toContain(`"${NAME}@^1"`);
    expect((await cli("list")).stdout).toContain("enabled, not running");
    expect(existsSync(mark)).toBe(false);
  } finally {
    await registry.stop();
  }
});
