import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isOnPath } from "../../scripts/programs.ts";
import { expect } from "../support/sandbox.ts";
import { test } from "./installation.ts";
import { debianPackage, dpkg } from "./routes.ts";

function output(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: "utf8", env: { ...process.env, LC_ALL: "C" } });
}

test("apt brings bubblewrap, and each library that it loads", ({ installation }) => {
  const onBareSystem = ["--option", "Dir::State::status=/dev/null", "--no-install-recommends"];
  const plan = output("apt-get", "install", "--simulate", ...onBareSystem, debianPackage());
  const brought = plan.match(/(?<=^Inst )\S+/gm);
  expect(brought).toContain("bubblewrap");

  const modules = readdirSync(installation.folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".node"))
    .map((path) => join(installation.folder, path));
  expect(modules).toHaveLength(2);
  const loaded = output("ldd", installation.app[0], ...modules).match(/\S+(?= =>)/g)!;
  const libraries = [...new Set(loaded)].filter((name) => name !== "libffmpeg.so");
  const owners = output("dpkg", "--search", ...libraries.map((name) => `*-linux-gnu/${name}`));
  expect(brought).toEqual(expect.arrayContaining(owners.match(/^[^:\s]+(?=:)/gm)!));
});

test("every user can run it, and only root can change it", ({ installation: _ }) => {
  const entries = output("dpkg-deb", "--contents", debianPackage()).trim().split("\n");
  const usual = /^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--) root\/root /;
  expect(entries.filter((entry) => !usual.test(entry)).sort()).toEqual([
    expect.stringMatching(/^-rwsr-xr-x root\/root .*\/chrome-sandbox$/),
    expect.stringMatching(/^lrwxrwxrwx root\/root .*\/usr\/bin\/plugseal -> /),
  ]);
});

test("only AppArmor 4 gets the profile, and a purge leaves nothing", ({
  installation,
  sandbox,
}) => {
  const root = sandbox.write("system", { "etc/apparmor.d/abi/3.0": "" });
  const profile = join(root, "etc/apparmor.d/plugseal");
  dpkg(root, "--install", debianPackage());
  expect(existsSync(profile)).toBe(false);

  // dpkg runs a package's triggers only while it has all that it depends on.
  const needs = output("dpkg-deb", "--field", debianPackage(), "Depends");
  const provides = needs.replaceAll(" |", ",").replaceAll(">=", "=");
  const upgrade = sandbox.write("apparmor", {
    "DEBIAN/control": `Package: apparmor\nVersion: 4.0\nArchitecture: all\nProvides: ${provides}`,
    "etc/apparmor.d/abi/4.0": "",
  });
  output("dpkg-deb", "--nocheck", "--build", upgrade, `${upgrade}.deb`);
  dpkg(root, "--install", `${upgrade}.deb`);
  const program = /^profile plugseal (\S+)/m.exec(readFileSync(profile, "utf8"))![1]!;
  expect(installation.app[0].slice(-program.length)).toBe(program);

  dpkg(root, "--purge", "plugseal");
  const left = readdirSync(root, { recursive: true, encoding: "utf8" });
  expect(left.filter((path) => path.includes("plugseal"))).toEqual([]);
});

test("lintian finds no error that the package does not explain", ({ installation: _ }) => {
  test.skip(!isOnPath("lintian"), "lintian is not on the PATH.");
  test.slow();
  const { status, stdout } = spawnSync("lintian", ["--fail-on", "error", debianPackage()]);
  expect(status, String(stdout)).toBe(0);
});
