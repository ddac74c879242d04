import { beforeEach, vi } from "vitest";
import { scratchFolder } from "./scratch.ts";

// No test may see the real home folder, keyring or key.
beforeEach(() => {
  const home = scratchFolder();
  vi.stubEnv("HOME", home);
  vi.stubEnv("USERPROFILE", home);
  vi.stubEnv("PLUGSEAL_HOME", `${home}/.plugseal`);
  vi.stubEnv("PLUGSEAL_AGENT_POLICY_DIR", `${home}/managed`);
  vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", `unix:path=${home}/no-bus`);
  vi.stubEnv("PLUGSEAL_VAULT_KEY", undefined);
  // A review resolves a server's packages. This is no URL, so nothing is asked of any registry.
  vi.stubEnv("npm_config_registry", "none");
  vi.stubEnv("PLUGSEAL_MCP_REGISTRY", "none");
  vi.stubEnv("PLUGSEAL_DOCKER_HUB", "none");
  vi.stubEnv("UV_OFFLINE", "1");
  const agentHomes = [
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_PLUGIN_CACHE_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "GEMINI_CLI_HOME",
  ];
  for (const name of [...agentHomes, "XDG_CONFIG_HOME"]) {
    vi.stubEnv(name, undefined);
  }
});
