import { join } from "node:path";
import type { Client } from "./client.ts";
import { writeFile } from "./sandbox.ts";

export const gemini: Client = {
  id: "gemini",
  packageName: "@google/gemini-cli",
  version: "0.72.0",
  command: (modules) => [process.execPath, join(modules, ".bin", "gemini")],
  prepare({ home, project }, scope) {
    const trust = JSON.stringify({ [project]: "TRUST_FOLDER" });
    writeFile(join(home, ".gemini", "trustedFolders.json"), trust);
    const settings = join(scope === "project" ? project : home, ".gemini", "settings.json");
    return writeFile(settings, '{\r\n\t"ui": { "hideTips": true } // Mine\r\n}');
  },
  hasSkill({ client }, name) {
    const { stdout, stderr } = client(["skills", "list"]);
    return (stdout + stderr).includes(`${name} [Enabled]`);
  },
  gateway({ client }) {
    const { stdout, stderr } = client(["mcp", "list"]);
    const status = /^\S+ plugseal: .* - (.+)$/m.exec(stdout + stderr)?.[1];
    if (status === undefined) {
      return "absent";
    }
    return status === "Connected" ? "connected" : "failed";
  },
  linked: { project: "connected", Personal: "connected" },
};
