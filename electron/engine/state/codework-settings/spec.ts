import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { pluginId } from "../../formats/id.ts";
import { idOfScript, isScript, packageJsonIn } from "../../formats/node-package.ts";

/**
 * What a string entry names, as far as listing needs to know. Whatever fetches it parses it in
 * full, with a library that is too heavy for every start.
 */
export interface Spec {
  type: "local" | "npm" | "git" | "unsupported";
  /** As it was written. */
  text: string;
  /** Equal for two entries that name one module: a path, an npm name, or a whole git spec. */
  identity: string;
  /** The id of its extension. */
  id: string;
  /** What a package is called, where that is known without fetching it. */
  name?: string;
}

const RELATIVE = /^\.\.?(?:[\\/]|$)/;
const NPM = /^((?:@[^\s@/:]+\/)?[^\s@/:#.][^\s@/:#]*)(?:@[^/:]*)?$/;
const GIT = /^(?:git(?:\+[a-z]+)?:|github:|gitlab:|bitbucket:|git@|[\w.-]+\/[\w.-]+(?:#|$))/;
const GIT_URL = /^https:\/\/(?:(?:github|gitlab)\.com|bitbucket\.org)\/[\w.-]+\/[\w.-]+(?:#|$)/;
const ARCHIVE = /\.(?:tgz|tar|tar\.gz|zip)$/i;

function localPath(text: string, base: string): string | undefined {
  if (text.startsWith("file:///")) {
    return /%(?![0-9a-f]{2})|%2f/i.test(text) ? undefined : resolve(fileURLToPath(text));
  }
  if (text.startsWith("~/")) {
    return resolve(join(homedir(), text.slice(2)));
  }
  return RELATIVE.test(text) || isAbsolute(text) ? resolve(base, text) : undefined;
}

function localSpec(text: string, path: string): Spec {
  const local = { type: "local", text, identity: path } as const;
  if (isScript(path) && !statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    return { ...local, id: idOfScript(basename(path), basename(dirname(path))) };
  }
  const name = packageJsonIn(path)?.name;
  return { ...local, id: pluginId(name ?? basename(path)), name };
}

/** Its subfolder, or else its repository. */
function gitName(text: string): string {
  const [repository = ""] = text.split("#");
  const subfolder = /(?:#|::)path:([^:]+)/.exec(text)?.[1] ?? "";
  const steps = `${repository.replace(/\.git\/?$/, "")}/${subfolder}`.split(/[/:]/);
  return steps.findLast((step) => step !== "" && step !== ".") ?? text;
}

/** `base` is the folder that a relative path starts from. */
export function readSpec(text: string, base: string): Spec {
  const path = localPath(text, base);
  if (path !== undefined) {
    return localSpec(text, path);
  }
  if (GIT.test(text) || GIT_URL.test(text)) {
    return { type: "git", text, identity: text, id: pluginId(gitName(text)) };
  }
  const name = ARCHIVE.test(text) ? undefined : NPM.exec(text)?.[1];
  return name === undefined
    ? { type: "unsupported", text, identity: text, id: pluginId(basename(text)) }
    : { type: "npm", text, identity: name, id: pluginId(name), name };
}
