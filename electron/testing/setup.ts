import { beforeEach, vi } from "vitest";
import { scratchFolder } from "./scratch.ts";

// No test may see the real home folder.
beforeEach(() => {
  const home = scratchFolder();
  vi.stubEnv("HOME", home);
  vi.stubEnv("USERPROFILE", home);
  vi.stubEnv("PLUGSEAL_HOME", `${home}/.plugseal`);
});
