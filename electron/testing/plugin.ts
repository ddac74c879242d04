import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { Refusal } from "../../shared/failure.ts";
import { canonicalJson } from "../engine/base/snapshot/hash.ts";
import { readCodeAgent } from "../engine/formats/codeagent/read.ts";
import type { ReadContext } from "../engine/formats/reader.ts";
import { type Files, packageFolder, snapshotOf } from "./scratch.ts";

export const MINIMAL = {
  manifestVersion: 1,
  id: "notes",
  name: "Notes",
  version: "1.0.0",
  description: "Drafts notes.",
};

/** A fresh manifest that uses every contribution and every view element. */
export function fullManifest(): any {
  const permissions = () => ["workspace.read"];
  return {
    ...MINIMAL,
    permissions: ["workspace.read", "mcp.start"],
    contributions: ["instructions", "tools", "skills", "commands", "agents", "ui", "mcp"],
    instructions: "Prefer short entries.",
    tools: [
      { name: "read-log", description: "Read a log.", target: "read", permissions: permissions() },
    ],
    skills: [
      {
        name: "tidy",
        description: "Tidy notes.",
        instructions: "Group by area.",
        tools: ["read"],
        permissions: permissions(),
      },
    ],
    commands: [{ name: "draft", description: "Draft notes.", prompt: "Draft this week's notes." }],
    agents: [
      {
        name: "checker",
        description: "Checks notes.",
        instructions: "Check facts.",
        tools: ["read", "grep"],
        permissions: permissions(),
      },
    ],
    ui: [
      {
        id: "home",
        title: "Notes",
        elements: [
          { type: "text", text: "Weekly notes" },
          { type: "key_value", label: "Day", value: "Friday" },
          { type: "badge", text: "Ready", tone: "success" },
          { type: "command", label: "Draft", command: "draft" },
          { type: "agent", label: "Check", agent: "checker" },
        ],
      },
    ],
    mcp: [
      {
        name: "tracker",
        command: "node",
        args: ["server.mjs"],
        permissions: ["mcp.start"],
        credentials: [
          {
            name: "TRACKER_TOKEN",
            label: "Token",
            description: "API token.",
            required: true,
            secret: true,
          },
        ],
      },
    ],
    publisher: { name: "Example" },
  };
}

/** Reads a manifest, given as an object or as its text, in a folder named `notes`. */
export function readPlugin(
  manifest: unknown,
  files: Files = {},
  context: Partial<ReadContext> = {},
) {
  const isText = typeof manifest === "string" || manifest instanceof Uint8Array;
  const text = isText ? manifest : JSON.stringify(manifest, null, 2);
  return readCodeAgent(snapshotOf({ ...files, "plugin.json": text }), {
    manifestPath: "plugin.json",
    folderName: "notes",
    mode: "folder",
    strict: true,
    inPlace: true,
    ...context,
  });
}

export function refusalOf(action: () => unknown): Refusal {
  try {
    action();
  } catch (error) {
    if (error instanceof Refusal) {
      return error;
    }
    throw error;
  }
  throw new Error("Nothing was refused.");
}

/** Signs with node:crypto and a new key, as a publisher without Plugseal would. */
export function signWithNode(manifest: object) {
  const pair = generateKeyPairSync("ed25519", {
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "der" },
  });
  const raw = pair.publicKey.subarray(-32);
  const value = sign(null, Buffer.from(canonicalJson(manifest)), pair.privateKey).toString(
    "base64",
  );
  const signature = { algorithm: "ed25519", publicKey: raw.toString("base64"), value };
  return {
    signed: { ...manifest, signature } as any,
    fingerprint: createHash("sha256").update(raw).digest("hex"),
  };
}

/** A plugin whose tool `files__get` reads a file. */
export function filesPlugin(): string {
  const permissions = ["workspace.read"];
  const manifest = {
    ...MINIMAL,
    id: "files",
    name: "Files",
    permissions,
    contributions: ["tools"],
    tools: [{ name: "get", description: "Reads a file.", target: "read", permissions }],
  };
  return packageFolder("files", { "plugin.json": JSON.stringify(manifest) });
}
