import { appendFileSync, chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { serveGit, serveIndex } from "../../../testing/hosts.ts";
import { localRepository } from "../../../testing/remotes.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { userWith } from "../../../testing/servers/pins.ts";
import { refusal } from "../../../testing/workspace.ts";
import { findProgram } from "../../base/process/find-program.ts";
import { clearCache } from "../../sources/cache.ts";
import { treePath } from "../../state/package-trees.ts";
import { transact } from "../transact.ts";

const SERVER = `import json, sys, dep
def main():
    print("first: dep", dep.VERSION, *sys.argv[1:], file=sys.stderr, flush=True)
    for line in sys.stdin:
        asked = json.loads(line)
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}
        result = {"initialize": {**asked.get("params", {}), **about}, "tools/list": {"tools": []}}.get(asked["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "No."}}
        if "id" in asked:
            print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **answer}), flush=True)
`;
/** A build backend, which leaves a mark if it can. */
const backend = (marker: string) => `import contextlib, zipfile
with contextlib.suppress(OSError):
    open(${JSON.stringify(marker)}, "w").close()
def build_wheel(folder, *rest, **named):
    with zipfile.ZipFile(folder + "/srv-1-py3-none-any.whl", "w") as wheel:
        wheel.write("srv.py")
        wheel.writestr("srv-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: srv\\nVersion: 1\\n")
        wheel.writestr("srv-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr("srv-1.dist-info/entry_points.txt", "[console_scripts]\\nserve = srv:main\\n")
        wheel.writestr("srv-1.dist-info/RECORD", "")
    return "srv-1-py3-none-any.whl"
`;
const pyproject = (needs: string) => `\uFEFF[project]\r\nname = "srv"\r\nversion = "1"\r\n${needs}
[build-system]\nrequires = ["builder"]\nbuild-backend = "builder"\n`;

const releases = ({ sealing }) => sealing.tree.packages.map((it) => `${it.name}@${it.version}`);

describe.skipIf(findProgram("uv") === undefined)("with the real uv", () => {
  let index: Awaited<ReturnType<typeof serveIndex>>;

  function publishServer(version: string, daysOld: number | null = 30, ...more: string[]) {
    const metadata = ["Requires-Dist: dep", ...more];
    const wheel = { files: { "srv.py": SERVER }, scripts: "srv = srv:main", metadata, daysOld };
    return index.publish("srv", version, wheel);
  }

  beforeEach(async () => {
    index = await serveIndex();
    await index.publish("dep", "1.0");
    await publishServer("1.0");
  });

  test("it takes no young release, starts confined with no index, and not after a changed byte", async () => {
    await index.publish("elsewhere", "1.0");
    await publishServer("1.1", 4, "Requires-Dist: elsewhere; sys_platform == 'sunos5'");
    await publishServer("1.2", 2);
    const user = await userWith("uvx srv --flag");
    const boundary = await user.shown();
    expect(releases(boundary)).toEqual(["dep@1.0", "elsewhere@1.0", "srv@1.1"]);
    expect(boundary.sealing).toMatchObject({
      tree: { packages: [{}, { otherPlatform: true }, {}] },
    });
    expect(await user.wording()).toContain("srv@1.2 is held back");
    expect(boundary.caveat).toBeUndefined();
    index.requests.length = 0;
    await user.approve();

    writeFiles(user.workspace.root, { "dep.py": "VERSION = 'of the project'" });
    expect(await user.said()).toContain("dep 1.0 --flag");
    expect(index.requests).toEqual([]);
    const { packages, access } = await user.server();
    expect(access).toEqual(
      boundary.confinement?.obstacle ? undefined : boundary.confinement?.access,
    );

    const file = join(treePath(user.workspace.home, packages!), "site-packages/dep.py");
    chmodSync(file, 0o644);
    appendFileSync(file, " ");
    expect((await refusal(user.said())).code).toBe("tampered");
    await user.approve();
    expect(await user.said()).toContain("dep 1.0");
  });

  test("a review runs nothing of a wheel, and no download holds the lock", async () => {
    const marker = join(scratchFolder(), "ran");
    const code = `import os; open(${JSON.stringify(marker)}, "w").close()\n`;
    const names = ["a.pth", "sitecustomize.py", "usercustomize.py", "compileall.py", "warnings.py"];
    await index.publish("dep", "1.1", { files: Object.fromEntries(names.map((it) => [it, code])) });
    const user = await userWith("uvx srv");
    const { hash } = await user.shown();
    clearCache("python");
    index.requests.length = 0;
    const isFetching = () => index.requests.some((path) => path.endsWith(".whl"));
    const holding = transact(user.workspace, () => vi.waitUntil(isFetching, { timeout: 20_000 }));
    const approving = user.approve(hash);
    await Promise.all([holding, approving]);
    expect(existsSync(marker)).toBe(false);
  });

  test.each([
    ["uvx srv@1.0", ["dep@1.0", "srv@1.0"]],
    ["uvx --from=srv<2 --with extra,dep srv", ["dep@1.0", "extra@1.0", "srv@1.0"]],
    ["uv tool run -p 3 srv@latest", ["dep@1.0", "srv@2.0"]],
  ])("%s @slow", async (line, expected) => {
    await publishServer("2.0", 30, "Requires-Dist: missing; sys_platform == 'sunos5'");
    await index.publish("extra", "1.0");
    const boundary = await (await userWith(line)).shown();
    expect(releases(boundary)).toEqual(expected);
  });

  test("a teammate gets the locked wheels, and only an update changes them @slow", async () => {
    const lead = await userWith("uvx srv");
    await lead.approve();
    expect(await lead.status()).toBe("current");
    await index.publish("dep", "1.1");
    await index.publish("dep", "1.0", { ending: "-1-py3-none-any.whl", files: { "dep.py": "" } });
    expect(await lead.status()).toBe("outdated");

    const mate = await lead.teammate();
    await mate.approve((await lead.server()).packages!.hash);
    expect(await mate.said()).toContain("dep 1.0");
    await mate.update();
    expect(await mate.said()).toContain("dep 1.1");
  });

  test("a lockfile cannot bring in a young wheel of an old release @slow", async () => {
    await index.publish("dep", "1.0", {
      ending: "-1-py3-none-any.whl",
      daysOld: 0,
      files: { a: "" },
    });
    vi.stubEnv("npm_config_min_release_age", "0");
    const lead = await userWith("uvx srv");
    await lead.approve();
    vi.stubEnv("npm_config_min_release_age", undefined);
    expect(await (await lead.teammate()).wording()).toContain("dep@1.0 is not 3 days old yet");
  });

  test("the user's settings count, and those of a project or a folder above do not", async () => {
    const address = process.env.UV_DEFAULT_INDEX;
    const above = writeFiles(scratchFolder(), {
      "uv.toml": "no-index = true",
      "pyproject.toml": "[tool.uv]\nno-index = true\n[tool.uv.workspace]\nmembers = ['*']",
      ".python-version": "2.1",
    });
    // Should the user's file be missed, the public index must still not be asked.
    vi.stubEnv("https_proxy", address);
    vi.stubEnv("UV_DEFAULT_INDEX", undefined);
    writeFiles(process.env.HOME!, { ".config/uv/uv.toml": `index-url = "${address}"` });
    const user = await userWith("uvx srv");
    writeFiles(user.workspace.root, { "uv.toml": "no-index = true" });
    vi.stubEnv("TMPDIR", above);
    vi.stubEnv("UV_PROJECT", above);
    expect(releases(await user.shown())).toEqual(["dep@1.0", "srv@1.0"]);
  });

  test("what is too young or has other bytes waits, and a source build is said @slow", async () => {
    await publishServer("2.0", 1);
    expect(await (await userWith("uvx srv@2.0")).wording()).toMatch(/cannot be approved.*3 days/);

    await publishServer("3.0", null);
    expect(await (await userWith("uvx srv@3.0")).wording()).toContain("no date for 1 package");

    await publishServer("3.1", 30, "Requires-Python: >=3.99");
    expect(await (await userWith("uvx srv@3.1")).wording()).toContain("needs Python >=3.99");

    const [swapped, other] = [await publishServer("4.0"), await publishServer("4.0", 30, "A: b")];
    other.bytes = swapped.bytes;
    expect(await (await userWith("uvx srv@4.0")).wording()).toMatch(/cannot be approved.*mismatch/);

    await index.publish("raw", "1.0", { ending: ".zip" });
    expect(await (await userWith("uvx raw")).wording()).toMatch(/cannot be sealed.*from source/);
    expect(index.requests).not.toContain("/files/raw-1.0.zip");
  });

  test("a project from git is sealed by commit, and built only when it starts @slow", async () => {
    const marker = join(scratchFolder(), "ran");
    await index.publish("builder", "1.0", { files: { "builder.py": backend(marker) } });
    const files = { "a/srv.py": SERVER, "a/pyproject.toml": pyproject('dependencies = ["dep"]') };
    const repository = localRepository("srv", files);
    const url = await serveGit(repository.folder);
    const user = await userWith(`uvx --from git+${url}#subdirectory=a serve --flag`);
    const first = repository.git("rev-parse", "HEAD");
    expect(releases(await user.shown())).toEqual([`${url}@${first}`, "builder@1.0", "dep@1.0"]);
    await user.approve();
    expect(existsSync(marker)).toBe(false);

    repository.commit({ "a/srv.py": SERVER.replace("first", "second") });
    index.requests.length = 0;
    expect(await user.said()).toContain("first: dep 1.0 --flag");
    expect(index.requests).toEqual([]);
    await user.update();
    expect(await user.said()).toContain("second: dep 1.0");
  });

  test("where only its code knows its needs, uvx starts the commit, and the review says so @slow", async () => {
    // It needs no package, since the server's uvx is not pointed at the loopback index.
    const inTree = '[]\nbackend-path = ["."]';
    const repository = localRepository("srv", {
      "srv.py": SERVER.replace(", dep", "").replace("dep.VERSION", '"none"'),
      "builder.py": backend(""),
      "pyproject.toml": pyproject('dynamic = ["dependencies"]').replace('["builder"]', inTree),
    });
    const url = await serveGit(repository.folder);
    const user = await userWith(`uvx --quiet --from git+${url}@main serve`);
    expect(await user.wording()).toMatch(/Pinned to the commit.*dependencies are not pinned/s);
    await user.approve();
    repository.commit({ "srv.py": "raise SystemExit('moved')" });
    expect(await user.said()).toContain("first: dep none");
  });
});

test("without uv, the review says so, and nothing is approved unsealed", async () => {
  const user = await userWith("uvx srv");
  vi.stubEnv("PATH", scratchFolder());
  expect(await user.wording()).toContain("It needs uv, which is not on PATH.");
  expect((await refusal(user.approve())).code).toBe("requirement-unmet");
});
