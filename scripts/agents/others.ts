import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Machine, writeFile } from "./machine.ts";
import { runSession, type Session, type SessionOptions } from "./session.ts";

/** Records what Gemini CLI would after its questions at a first start. */
function signInToGemini({ home }: Machine): void {
  const path = join(home, ".gemini", "settings.json");
  const settings = {
    ...(existsSync(path) && JSON.parse(readFileSync(path, "utf8"))),
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
  };
  writeFile(path, JSON.stringify(settings));
}

export function geminiSession(machine: Machine, options: SessionOptions = {}): Promise<Session> {
  signInToGemini(machine);
  const { prompt = "Hello", args = [] } = options;
  return runSession(machine, options, (url) => {
    const env = { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "scripted" };
    const flags = ["--model", "scripted", "--yolo", ...args];
    return machine.agent("gemini", [...flags, "-p", prompt], { ...options, env });
  });
}

export function copilotSession(machine: Machine, options: SessionOptions = {}): Promise<Session> {
  const { prompt = "Hello", args = [] } = options;
  return runSession(machine, options, (url) => {
    const env = {
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: "scripted",
      COPILOT_MODEL: "scripted",
    };
    const flags = ["--allow-all-tools", ...args];
    return machine.agent("copilot", [...flags, "-p", prompt], { ...options, env });
  });
}

export function opencodeSession(machine: Machine, options: SessionOptions = {}): Promise<Session> {
  const { prompt = "Hello", args = [] } = options;
  return runSession(machine, options, (url) => {
    const anthropic = {
      options: { baseURL: `${url}/v1`, apiKey: "scripted" },
      models: { scripted: {} },
    };
    const config = { model: "anthropic/scripted", provider: { anthropic } };
    const env = {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_MODELS_FETCH: "1",
    };
    return machine.agent("opencode", ["run", ...args, prompt], { ...options, env });
  });
}
