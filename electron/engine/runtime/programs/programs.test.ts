import { appendFileSync, chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { installProgram, startRuntime } from "../../../testing/programs.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { disableExtensions } from "../../api/disable.ts";
import { runChecks } from "../../api/doctor/table.ts";
import { changeSetting } from "../../api/settings.ts";
import { explainCall } from "../explain-call.ts";

const SUM = '[[commands]]\nname = "sum"\ndescription = "Add"\n';

function needing(...dependencies: [id: string, version?: string, optional?: boolean][]) {
  const tables = dependencies.map(
    ([id, version = "0.2", optional = false]) =>
      `[[dependencies]]\nid = "${id}"\nversion = "${version}"\noptional = ${optional}\n`,
  );
  return [SUM, ...tables].join("");
}

/** Writes down each start and stop. `sum` answers with its settings. */
function diarist(diary: string) {
  return `import { appendFileSync } from "node:fs";
    const note = (what) => ({ plugin_id }) =>
      appendFileSync(${JSON.stringify(diary)}, what + " " + plugin_id + "\\n");
    export default {
      protocol: 1, init: note("start"), shutdown: note("stop"),
      commands: { sum: (_, context) => ({ data: context.extra.config }) },
    };`;
}

function linesOf(file: string) {
  return readFileSync(file, "utf8").trim().split("\n");
}

test("dependencies start first, once each, and stop in reverse", async () => {
  const workspace = scratchWorkspace();
  const diary = join(workspace.root, "diary");
  const node = diarist(diary);
  const top = needing(["middle"], ["base"], ["absent", "1", true]);
  await installProgram(workspace, { id: "top", node, tables: top });
  await installProgram(workspace, { id: "middle", node, tables: needing(["base"]) });
  await installProgram(workspace, { id: "base", node });
  const { runtime, command } = startRuntime(workspace);

  await Promise.all([command("top", "sum"), command("top", "sum")]);
  await runtime.close();
  expect(linesOf(diary).join(", ")).toBe(
    "start base, start middle, start top, stop top, stop middle, stop base",
  );
});

test("a dependency that is missing, unfit, untrusted or circular is named, by doctor too", async () => {
  const workspace = scratchWorkspace();
  await installProgram(workspace, { id: "base" });
  await installProgram(workspace, { id: "off" });
  await installProgram(workspace, { id: "native", node: "export default {};" }, false);
  await disableExtensions(workspace, ["off"]);
  const cases = {
    lonely: [needing(["absent"]), "Required plugin is missing: lonely needs absent."],
    waiting: [needing(["off"]), "off is disabled"],
    picky: [needing(["base", "1"]), "the one that is enabled has 0.2.0"],
    wary: [needing(["native"]), "The native code of native is not approved"],
    hen: [needing(["egg"]), "Dependency cycle: hen needs egg needs hen."],
    egg: [needing(["hen", "0.2", true]), "Dependency cycle: egg needs hen needs egg."],
  };
  for (const [id, [tables]] of Object.entries(cases)) {
    await installProgram(workspace, { id, tables });
  }
  const { command } = startRuntime(workspace);
  const checks = await runChecks(workspace);

  for (const [id, [, words = ""]] of Object.entries(cases)) {
    const message = expect.stringContaining(words);
    expect(await refusal(command(id, "sum"))).toMatchObject({ code: "requirement-unmet", message });
    expect(checks.find((check) => check.id === `start/plugin:${id}`)).toMatchObject({ message });
  }
  expect(checks.filter(({ status }) => status === "failed")).toHaveLength(6);
});

test("a dependency whose init fails stops only those that require it", async () => {
  const workspace = scratchWorkspace();
  const wat = `(module (memory (export "memory") 1)
    (func (export "init") (export "shutdown") (export "cmd_sum") (result i32) i32.const 9))`;
  await installProgram(workspace, { id: "broken", wat });
  await installProgram(workspace, { id: "strict", tables: needing(["broken"]) });
  await installProgram(workspace, { id: "easy", tables: needing(["broken", "0.2", true]) });
  const { command, log } = startRuntime(workspace);

  expect((await refusal(command("strict", "sum"))).message).toMatch(
    /strict needs broken, which cannot start.*status 9/,
  );
  expect(await command("easy", "sum")).toBe(7);
  expect(log.join()).toContain("easy: Starting without broken.");
});

test("settings reach the guest, and a new value starts it again", async () => {
  const workspace = scratchWorkspace();
  const diary = join(workspace.root, "diary");
  const tables = `${SUM}
    [config.unit]\ndescription = "U"\ntype = "string"\nrequired = true
    [config.step]\ndescription = "S"\ntype = "number"\ndefault = 1\n`;
  await installProgram(workspace, { node: diarist(diary), tables });
  const { command } = startRuntime(workspace);
  expect(hintText((await refusal(command("tally", "sum"))).hint)).toContain(
    "config set tally unit",
  );

  await changeSetting(workspace, "tally", "unit", "kg");
  expect(await command("tally", "sum")).toEqual({ unit: "kg", step: 1 });
  await changeSetting(workspace, "tally", "step", "5");
  expect(await command("tally", "sum")).toEqual({ unit: "kg", step: 5 });
  expect(linesOf(diary)).toEqual(["start tally", "stop tally", "start tally"]);
});

test("a running plugin takes no call once its files have changed", async () => {
  const workspace = scratchWorkspace();
  await installProgram(workspace, {});
  const { command } = startRuntime(workspace);
  expect(await command("tally", "sum")).toBe(7);

  appendFileSync(join(workspace.root, ".codeagent/plugins/tally/plugin.toml"), "# edited\n");
  expect((await refusal(command("tally", "sum"))).message).toContain("tally is changed");
});

test("a sealed copy that was altered after it was read does not start", async () => {
  const workspace = scratchWorkspace();
  const node = diarist(join(workspace.root, "diary"));
  await installProgram(workspace, { node, files: { "lib.mjs": "" } });
  const { runtime, command } = startRuntime(workspace);
  const { folder } = await runtime.served.require({ kind: "plugin", id: "tally" });

  chmodSync(join(folder, "lib.mjs"), 0o644);
  appendFileSync(join(folder, "lib.mjs"), "// edited");
  expect((await refusal(command("tally", "sum"))).message).toContain("sealed copy is damaged");
});

test("a rule holds from the next call, under the command's name whichever alias is used", async () => {
  const workspace = scratchWorkspace();
  await installProgram(workspace, { tables: `${SUM}aliases = ["s"]\n` });
  const { command } = startRuntime(workspace);
  const rule = (line: string) =>
    writeFiles(workspace.home, { "config.toml": `[permission.mcp]\n${line}\n` });
  expect(await command("tally", "S")).toBe(7);

  rule('tally__sum = "deny"');
  expect((await refusal(command("tally", "s"))).code).toBe("denied");
  rule('tally = "ask"');
  expect((await refusal(command("tally", "s"))).code).toBe("needs-approval");
  expect((await explainCall(workspace, { type: "mcp", subject: "tally s" })).verdict).toBe("ask");
  rule('other = "deny"');
  expect(await command("tally", "s")).toBe(7);
});
