import { expect, test } from "vitest";
import { hintText } from "../../../shared/hint.ts";
import { cortexFolder } from "../../testing/cortex.ts";
import { install, refusal, scratchWorkspace, statuses } from "../../testing/workspace.ts";
import { changeSetting, listSettings } from "../api/settings.ts";
import { Served } from "../runtime/served.ts";
import { settingsInForce } from "./settings.ts";

const tables = `
[config]
strict = { description = "Fail on any finding", type = "boolean", default = false }
labels = { description = "Labels", type = "array", validation = { max = 2 } }
tone = { description = "Tone", type = "string", validation = { enum_values = ["dry", "warm"] } }
width = { description = "Width", type = "number", default = 80, validation = { min = 20 } }
word = { description = "Word", type = "string", validation = { pattern = "^(a+)+$" } }
team = { description = "Team", type = "string", required = true }
`;

async function withSettings() {
  const workspace = scratchWorkspace();
  await install(workspace, await cortexFolder({ tables }));
  const inForce = async () => settingsInForce(await new Served(workspace).named("tally"));
  return { workspace, inForce };
}

test("a required setting holds the program back, and typed values join the defaults", async () => {
  const { workspace, inForce } = await withSettings();
  expect(hintText((await refusal(inForce())).hint)).toContain("plugseal config set tally team");

  await changeSetting(workspace, "tally", "team", "42");
  await changeSetting(workspace, "tally", "strict", "True");
  await changeSetting(workspace, "tally", "labels", '["a"]');

  expect(await inForce()).toEqual({ team: "42", strict: true, labels: ["a"], width: 80 });
  expect(await statuses(workspace)).toEqual({ tally: "enabled" });

  await changeSetting(workspace, "tally", "strict", undefined);
  expect(await inForce()).toMatchObject({ strict: false });
});

test("a value that does not fit is refused with its cause, and nothing is stored", async () => {
  const { workspace } = await withSettings();
  const cases = [
    ["strict", "yes", "true or false"],
    ["width", "1e999", "a number"],
    ["width", "19", "at least 20"],
    ["labels", "[1,2,3]", "at most 2 items"],
    ["tone", "loud", '"dry", "warm"'],
    ["word", "b", "must match"],
    ["word", `${"a".repeat(60)}!`, "takes too long"],
    ["team", "x".repeat(20_000), "at most 16384"],
    ["colour", "red", "no setting named colour"],
  ];
  for (const [key, text, cause] of cases) {
    const { message } = await refusal(changeSetting(workspace, "tally", key, text));
    expect(message).toContain(cause);
  }
  const settings = await listSettings(workspace, "tally");
  expect(settings.filter(({ value }) => value !== undefined)).toEqual([]);
});
