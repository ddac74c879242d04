import { mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Arborist, { type Node } from "@npmcli/arborist";
import { Refusal } from "../../../../shared/failure.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import { removeTree } from "../../base/files/staging.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { onceEach } from "../once-each.ts";
import type { Locked } from "./lockfiles.ts";
import { NO_REGISTRY, plainPackument } from "./plain-manifest.ts";
import type { Registry } from "./registry.ts";
import { assertFewEnough } from "./tree-limits.ts";

interface ResolverError extends Error {
  code?: string;
  package?: string;
  wanted?: string;
  requiredBy?: string;
}

/** It may read no repository, URL or path, and has no network of its own. */
const OPTIONS = {
  allowGit: "none",
  allowRemote: "none",
  allowFile: "none",
  allowDirectory: "none",
  ignoreScripts: true,
  offline: true,
  registry: NO_REGISTRY,
  // A clash of peers that npm would stop at must not leave a server unsealed.
  force: true,
};

/** Answers for every package, so that each request is Plugseal's own, with its limits and settings. */
function packumentCache(registry: Registry, preferred: Locked): object {
  const once = onceEach<JsonObject>();
  const asked = new Set<string>();
  return {
    has: () => true,
    async get(key: string): Promise<JsonObject> {
      const name = decodeURIComponent(key.slice(key.lastIndexOf("/") + 1));
      assertFewEnough(asked.add(name).size);
      return once(name, async () =>
        plainPackument(name, await registry.versionsOf(name), preferred.get(name)),
      );
    },
  };
}

async function refusalOf(error: ResolverError, registry: Registry): Promise<Error> {
  const { code = "", name, package: spec = "", wanted, requiredBy = "." } = error;
  if (error instanceof Refusal) {
    return error;
  }
  if (/^EALLOW|^EUNSUPPORTEDPROTOCOL$|^EINVALID(?:TAG|PACKAGE)NAME$/.test(code)) {
    const owner = requiredBy === "." ? "It" : requiredBy.split("node_modules/").at(-1);
    // The rest of the text may hold a password.
    const need = /^@?[^@:]+(?=@)/.exec(spec)?.[0] ?? "a package";
    return new Refusal(
      "invalid-source",
      `${owner} needs ${need} from a repository, a URL or a path, and dependencies are fetched only from a registry.`,
      "Ask its author to depend on a published version, or to bundle it.",
    );
  }
  const fault = new Refusal(
    "invalid-package",
    `Its packages could not be resolved: ${error.message}`,
    "Ask its author to correct its dependencies.",
  );
  // The registry tells a release that is too young from one that does not exist.
  return code === "ETARGET" || code === "ENOVERSIONS"
    ? registry.release(name, wanted ?? "*").then(
        () => fault,
        (cause: Error) => cause,
      )
    : fault;
}

/** npm passes over any failure of an optional package. An outage must not give another tree. */
async function assertOnlyAbsent(root: Node, registry: Registry): Promise<void> {
  for (const error of [...root.inventory.values()].flatMap(({ errors }) => errors)) {
    const cause = await refusalOf(error, registry);
    if (!(cause instanceof Refusal && ["not-found", "invalid-source"].includes(cause.code))) {
      throw cause;
    }
  }
}

/** What npm would install for a manifest and the entries of its lockfile. It reads no settings. */
export async function idealTree(
  manifest: JsonObject,
  locked: Record<string, JsonObject>,
  registry: Registry,
  preferred: Locked,
): Promise<Node> {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "plugseal-")));
  try {
    const lockfile = { lockfileVersion: 3, packages: { "": {}, ...locked } };
    writeFileSync(join(path, "package.json"), JSON.stringify(manifest));
    writeFileSync(join(path, "package-lock.json"), JSON.stringify(lockfile));
    const root = await new Arborist({
      ...OPTIONS,
      path,
      cache: join(path, "cache"),
      before: registry.cutoff,
      packumentCache: packumentCache(registry, preferred),
    })
      .buildIdealTree()
      .catch(async (error: Error) => Promise.reject(await refusalOf(error, registry)));
    await assertOnlyAbsent(root, registry);
    return root;
  } finally {
    ifReachable(() => removeTree(path));
  }
}
