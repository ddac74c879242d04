import { basename, dirname, join } from "node:path";
import { isContainer, valueAt } from "../base/config/values.ts";
import { isInside } from "../base/files/inside.ts";
import { configFolder, requirementsFile } from "./codex-files.ts";
import {
  forbidden,
  type Handed,
  isThroughConfig,
  type Restriction,
  type Rule,
  type Scene,
} from "./restriction.ts";
import { listIn, readSettings, type Settings, settingsAt } from "./settings.ts";
import { GATEWAY } from "./tool-names.ts";

const REMOVE = "To load it, remove that setting.";

function serverOff(
  name: string,
  scene: Scene,
  managed: Settings,
  own: Settings[],
): Restriction | undefined {
  const allowed = valueAt(managed.value, ["mcp_servers"]);
  if (isContainer(allowed) && allowed[name] === undefined) {
    const reason = `${managed.file} leaves the server ${name} out of mcp_servers.`;
    return forbidden(reason, "Ask your administrator to add it.");
  }
  const [setting] = settingsAt(own, "mcp_servers", name, "enabled");
  return setting?.value === false
    ? forbidden(`${scene.shown(setting.file)} switches the server ${name} off.`, REMOVE)
    : undefined;
}

function namesSkill(entry: unknown, { name, plugin, folders }: Handed): boolean {
  const file = valueAt(entry, ["path"]);
  if (typeof file !== "string") {
    return valueAt(entry, ["name"]) === (plugin === undefined ? name : `${plugin}:${name}`);
  }
  const isNamed = [name, `${plugin}-${name}`].includes(basename(dirname(file)));
  return isNamed && (folders?.() ?? []).some((folder) => isInside(folder, file));
}

/** Its switches for all hooks are in the descriptor's places. */
export function codexPolicy(scene: Scene): Rule {
  const { workspace, user } = scene;
  const personal = readSettings(join(user, "config.toml"));
  const own = [readSettings(join(configFolder(workspace, user), "config.toml")), personal];
  const managed = readSettings(requirementsFile());
  const skills = listIn(valueAt(personal.value, ["skills", "config"]));
  return (part) => {
    const entry = part.kind === "skill" && skills.findLast((each) => namesSkill(each, part));
    if (valueAt(entry, ["enabled"]) === false) {
      return forbidden(`${scene.shown(personal.file)} switches it off in skills.config.`, REMOVE);
    }
    const server = part.hasEntry ? part.name : GATEWAY;
    return isThroughConfig(part) ? serverOff(server, scene, managed, own) : undefined;
  };
}
