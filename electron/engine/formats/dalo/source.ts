import { posix } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { isObject } from "../../../../shared/json-object.ts";
import { quoteName } from "../../base/config/problem.ts";
import { checkManifestEntry } from "../../base/snapshot/limits.ts";
import { textOf } from "../../base/snapshot/text.ts";
import type { SourceTree, TreeEntry } from "../../base/snapshot/tree.ts";
import { textField } from "../json.ts";
import { packageRoot } from "../package-root.ts";
import { DALO_PROFILE } from "../profiles.ts";
import { parseDocument } from "../toml-document.ts";
import type { TomlFile } from "./document.ts";
import { type Asset, assetFiles, assetOf } from "./inventory.ts";
import { daloManifestsIn, SOURCE_MANIFEST } from "./layout.ts";
import { fixFor, follows, SOURCE_ID } from "./names.ts";
import type { MemberKind } from "./reference.ts";
import { type CheckedSource, checkSourceManifest } from "./source-manifest.ts";

export async function readManifest(tree: SourceTree, file: TreeEntry): Promise<TomlFile> {
  checkManifestEntry(file, DALO_PROFILE);
  const [bytes] = await tree.read([file]);
  return { path: file.path, bytes: bytes as Uint8Array };
}

export function assertSourceId(id: string | undefined): void {
  if (id !== undefined && !follows(SOURCE_ID, id)) {
    throw new Refusal("usage", `${quoteName(id)} cannot be a source's id.`, fixFor(SOURCE_ID));
  }
}

/** A neighbour that cannot be read holds no id. */
function stableIdIn({ path }: TreeEntry, bytes: Uint8Array | undefined): string | undefined {
  try {
    const { plugin } = parseDocument(path, (bytes && textOf(bytes)) ?? "").value;
    return isObject(plugin) ? textField(plugin.id) : undefined;
  } catch (error) {
    if (error instanceof Refusal) {
      return undefined;
    }
    throw error;
  }
}

/** What the plugins of one source share. Each part is read once, and only if it is asked for. */
export class DaloSource {
  static readonly #opened = new WeakMap<SourceTree, DaloSource>();

  readonly tree: SourceTree;
  readonly #assets = new Map<MemberKind, Promise<Asset[]>>();
  #manifest?: Promise<CheckedSource | undefined>;
  #holders?: Promise<Map<string, string[]>>;

  private constructor(tree: SourceTree) {
    this.tree = tree;
  }

  static of(tree: SourceTree): DaloSource {
    const source = DaloSource.#opened.get(tree) ?? new DaloSource(tree);
    DaloSource.#opened.set(tree, source);
    return source;
  }

  /** Its dalo.toml, if it has one. */
  manifest(): Promise<CheckedSource | undefined> {
    this.#manifest ??= this.#readManifest();
    return this.#manifest;
  }

  assets(kind: MemberKind): Promise<Asset[]> {
    const assets = this.#assets.get(kind) ?? this.#readAssets(kind);
    this.#assets.set(kind, assets);
    return assets;
  }

  /** The folders of the plugins that give themselves this stable id. */
  async holdersOf(stableId: string): Promise<string[]> {
    this.#holders ??= this.#readHolders();
    return (await this.#holders).get(stableId) ?? [];
  }

  async #readManifest(): Promise<CheckedSource | undefined> {
    const file = packageRoot(this.tree).find(SOURCE_MANIFEST);
    return file && checkSourceManifest(await readManifest(this.tree, file));
  }

  async #readSmall(files: TreeEntry[]): Promise<Map<TreeEntry, Uint8Array | undefined>> {
    const small = files.filter(
      ({ type, size }) => type === "file" && size <= DALO_PROFILE.manifestBytes,
    );
    const contents = await this.tree.read(small);
    return new Map(small.map((file, index) => [file, contents[index]]));
  }

  async #readAssets(kind: MemberKind): Promise<Asset[]> {
    const files = assetFiles(this.tree, kind);
    // An instruction pack is known by its file's name alone.
    const contents = await this.#readSmall(kind === "instruction" ? [] : files);
    return files.map((file) => assetOf(kind, file.path, contents.get(file)));
  }

  async #readHolders(): Promise<Map<string, string[]>> {
    const holders = new Map<string, string[]>();
    for (const [file, bytes] of await this.#readSmall(daloManifestsIn(packageRoot(this.tree)))) {
      const id = stableIdIn(file, bytes);
      if (id !== undefined) {
        holders.set(id, [...(holders.get(id) ?? []), posix.dirname(file.path)]);
      }
    }
    return holders;
  }
}
