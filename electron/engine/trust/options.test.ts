import { expect, test } from "vitest";
import { installApproved, serverPlugin, stubVaultKey } from "../../testing/credentials.ts";
import { open, refusal, scratchWorkspace } from "../../testing/workspace.ts";
import { clearCredential, listCredentials, setCredential } from "../api/credentials.ts";
import { changeSetting } from "../api/settings.ts";
import { optionFields } from "../delivery/whole/options.ts";
import { approvedExtension, approvedServer } from "./approved.ts";
import { credentialsFor } from "./credentials.ts";
import { slotNamed } from "./find.ts";
import { fillOptions, optionEnvironment, unmetOptions } from "./options.ts";

const use = (key: string) => `\${user_config.${key}}`;
const USER_CONFIG = {
  region: { type: "string", title: "Region", default: "eu", required: true },
  max_tokens: { type: "number", default: 5, max: 9 },
  team: { type: "string", required: true },
  token: { type: "string", sensitive: true, required: true },
  webhook: { type: "string", sensitive: true },
};
const SERVER = {
  args: ["server.mjs", use("max_tokens")],
  env: { REGION: use("region"), TEAM: use("team"), TOKEN: use("token") },
};

async function kit() {
  stubVaultKey();
  const workspace = scratchWorkspace();
  await installApproved(
    workspace,
    serverPlugin("kit", ["db", "wiki"], SERVER, { userConfig: USER_CONFIG }),
  );
  const sealed = () => approvedExtension(workspace, slotNamed(workspace, "kit"));
  const valuesOf = async (server: string) => credentialsFor(approvedServer(await sealed(), server));
  const unmet = async () => unmetOptions(await sealed()).map(({ option }) => option.key);
  return { workspace, sealed, valuesOf, unmet };
}

test("an option has one value, for every server, hook and text", async () => {
  const { workspace, sealed, valuesOf, unmet } = await kit();
  expect(await unmet()).toEqual(["team", "token"]);
  expect((await refusal(valuesOf("db"))).message).toContain("needs a value for team, token.");
  expect(
    (await listCredentials(workspace, "kit")).map(({ server, name }) => `${server} ${name}`),
  ).toEqual(["db token", "wiki token", "user_config webhook"]);

  await changeSetting(workspace, "kit", "team", "ops");
  await setCredential(workspace, "kit", "wiki", "token", "old-secret");
  await setCredential(workspace, "kit", "user_config", "token", "new-secret");
  await setCredential(workspace, "kit", "user_config", "webhook", "hook-secret");
  expect(await unmet()).toEqual([]);
  expect(await valuesOf("wiki")).toEqual({
    region: "eu",
    max_tokens: "5",
    team: "ops",
    token: "new-secret",
  });
  expect(await optionEnvironment(await sealed())).toEqual({
    CLAUDE_PLUGIN_OPTION_REGION: "eu",
    CLAUDE_PLUGIN_OPTION_MAX_TOKENS: "5",
    CLAUDE_PLUGIN_OPTION_TEAM: "ops",
    CLAUDE_PLUGIN_OPTION_TOKEN: "new-secret",
    CLAUDE_PLUGIN_OPTION_WEBHOOK: "hook-secret",
  });
  expect(fillOptions(await sealed(), ["team", "token", "other"].map(use).join(" "))).toBe(
    `ops [sensitive option 'token' not available in skill content] ${use("other")}`,
  );
  const fields = optionFields(await sealed());
  expect(fields.userConfig?.team).toMatchObject({ default: "ops" });
  expect(JSON.stringify(fields)).not.toMatch(/secret|required/);

  await clearCredential(workspace, "kit", "db", "token");
  expect(await unmet()).toEqual(["token"]);
});

test("a plain option that was entered as a credential counts until it is set", async () => {
  const { workspace, valuesOf, unmet } = await kit();
  await setCredential(workspace, "kit", "db", "token", "a-secret");
  await setCredential(workspace, "kit", "db", "team", "saved");
  await setCredential(workspace, "kit", "db", "region", "us");
  expect(await unmet()).toEqual([]);
  expect(await valuesOf("db")).toMatchObject({ team: "saved", region: "us" });
  await changeSetting(workspace, "kit", "team", "set");
  expect(await valuesOf("db")).toMatchObject({ team: "set" });
});

test("a secret and a value out of bounds are refused as settings", async () => {
  const { workspace } = await kit();
  const secret = await refusal(changeSetting(workspace, "kit", "token", "a-secret"));
  expect(JSON.stringify(secret.toFailure())).toMatch(
    /sensitive.*credentials set plugin:kit db token/,
  );
  expect((await refusal(changeSetting(workspace, "kit", "max_tokens", "10"))).message).toContain(
    "at most 9",
  );
});

test("review shows a default, and options change nothing that a boundary's hash covers", async () => {
  const boundaryWith = async (manifest: object) =>
    (await open(serverPlugin("kit", ["db"], SERVER, manifest))).extension.boundaries[0];
  const boundary = await boundaryWith({ userConfig: USER_CONFIG });
  expect(boundary?.details).toContain('Receives the setting region, by default "eu"');
  expect(boundary?.caveat).toBeUndefined();
  expect(boundary?.declaration).toEqual((await boundaryWith({}))?.declaration);
});
