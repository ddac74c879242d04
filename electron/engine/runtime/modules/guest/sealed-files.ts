import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { exports as exportsOf, imports as importsOf, type Package } from "resolve.exports";
import type { SealedFiles } from "../wire.ts";

const EXTENSIONS = [".js", ".mjs", ".cjs", ".json", ".ts", ".mts", ".cts"];
const PACKAGE_AND_SUBPATH = /^((?:@[^/]+\/)?[^/]+)(.*)$/;

type Style = "import" | "require";

type Manifest = Package & { type?: string };

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}

/** Node's way of finding a module, over the files of one sealed copy and nothing else. */
export class SealedCopy {
  readonly #folder: string;
  readonly #hashes: Map<string, string>;
  readonly #manifests = new Map<string, Manifest>();

  constructor({ folder, hashes }: SealedFiles) {
    this.#folder = folder;
    this.#hashes = new Map(Object.entries(hashes));
  }

  onDisk(path: string): string {
    return join(this.#folder, path);
  }

  /** From an absolute path or a file URL. */
  pathOf(place: string | URL): string {
    const absolute = String(place).startsWith("file:") ? fileURLToPath(place) : String(place);
    return relative(this.#folder, absolute).replaceAll(sep, "/");
  }

  /** The very bytes that are hashed here are the ones that get compiled. */
  text(path: string): string {
    const bytes = readFileSync(this.onDisk(path));
    if (createHash("sha256").update(bytes).digest("hex") !== this.#hashes.get(path)) {
      throw new Error(`${path} changed after it was approved.`);
    }
    return new TextDecoder().decode(bytes);
  }

  /** The nearest package.json. */
  scopeOf(path: string): { folder: string; manifest: Manifest } | undefined {
    for (const folder of foldersAbove(path)) {
      const manifest = this.#manifestIn(folder);
      if (manifest !== undefined) {
        return { folder, manifest };
      }
    }
    return undefined;
  }

  resolve(specifier: string, from: string, style: Style): string {
    const path = this.#find(specifier.normalize("NFC"), from, style);
    if (path === undefined) {
      const message = `${from} imports ${specifier}, which is not among the approved files.`;
      // Libraries look at the code to tell that an optional dependency is absent.
      const code = style === "import" ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND";
      throw Object.assign(new Error(message), { code });
    }
    return path;
  }

  #find(specifier: string, from: string, style: Style): string | undefined {
    if (/^\.\.?(\/|$)/.test(specifier)) {
      return this.#fileOrFolder(posix.join(posix.dirname(from), specifier));
    }
    if (/^(file:|\/|[A-Za-z]:\\)/.test(specifier)) {
      return this.#fileOrFolder(this.pathOf(specifier));
    }
    return specifier.startsWith("#")
      ? this.#ownImport(specifier, from, style)
      : this.#inPackage(specifier, from, style);
  }

  #ownImport(specifier: string, from: string, style: Style): string | undefined {
    const scope = this.scopeOf(from);
    if (scope === undefined) {
      return undefined;
    }
    const [target] = importsOf(scope.manifest, specifier, { require: style === "require" }) ?? [];
    return target?.startsWith("./")
      ? this.#file(posix.join(scope.folder, target))
      : target && this.#inPackage(target, from, style);
  }

  #inPackage(specifier: string, from: string, style: Style): string | undefined {
    const [, name = "", subpath = ""] = PACKAGE_AND_SUBPATH.exec(specifier) ?? [];
    const scope = this.scopeOf(from);
    const own = scope?.manifest.name === name && scope.manifest.exports ? [scope.folder] : [];
    const installed = foldersAbove(from).map((above) => posix.join(above, "node_modules", name));
    for (const folder of [...own, ...installed]) {
      const manifest = this.#manifestIn(folder);
      if (manifest?.exports) {
        const [target] = exportsOf(manifest, `.${subpath}`, { require: style === "require" }) ?? [];
        return target && this.#file(posix.join(folder, target));
      }
      const found = this.#fileOrFolder(posix.join(folder, subpath));
      if (found !== undefined) {
        return found;
      }
    }
    return undefined;
  }

  /** TypeScript has its files imported by the names that they would be compiled to. */
  #file(path: string): string | undefined {
    const spellings = [
      path,
      ...EXTENSIONS.map((extension) => path + extension),
      path.replace(/\.([cm]?)js$/, ".$1ts"),
    ];
    return spellings.find((each) => this.#hashes.has(each));
  }

  #fileOrFolder(path: string): string | undefined {
    const file = this.#file(path);
    if (file !== undefined) {
      return file;
    }
    const main = posix.join(path, this.#manifestIn(path)?.main ?? "index");
    const places = [main, posix.join(main, "index"), posix.join(path, "index")];
    return places.map((place) => this.#file(place)).find((found) => found !== undefined);
  }

  #manifestIn(folder: string): Manifest | undefined {
    const path = posix.join(folder, "package.json");
    if (this.#hashes.has(path) && !this.#manifests.has(path)) {
      this.#manifests.set(path, JSON.parse(this.text(path)));
    }
    return this.#manifests.get(path);
  }
}
