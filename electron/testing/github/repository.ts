import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";

/** A file's content, another kind of entry, or `null` to delete the path. */
type Change =
  string | Uint8Array | { executable: string } | { link: string } | { submodule: string } | null;

export type Changes = Record<string, Change>;

export interface RepositoryOptions {
  defaultBranch?: string;
  description?: string;
  stars?: number;
  license?: string;
  archived?: boolean;
  private?: boolean;
}

export interface GitEntry {
  path: string;
  mode: string;
  type: string;
  sha: string;
  size?: number;
}

const TREE_LINE = /^(\d+) (\w+) (\w+) +(\S+)\t(.*)$/s;

function importCommand(path: string, change: Change): Uint8Array {
  const quoted = JSON.stringify(path);
  const inline = (mode: string, content: string | Uint8Array) => {
    const bytes = Buffer.from(content);
    const head = `M ${mode} inline ${quoted}\ndata ${bytes.length}\n`;
    return Buffer.concat([Buffer.from(head), bytes, Buffer.from("\n")]);
  };
  if (change === null) {
    return Buffer.from(`D ${quoted}\n`);
  }
  if (typeof change === "string" || change instanceof Uint8Array) {
    return inline("100644", change);
  }
  if ("submodule" in change) {
    return Buffer.from(`M 160000 ${change.submodule} ${quoted}\n`);
  }
  return "link" in change ? inline("120000", change.link) : inline("100755", change.executable);
}

/** A bare git repository, and what GitHub knows about it. */
export class HostedRepository {
  readonly id: number;
  name: string;
  readonly options: RepositoryOptions;
  readonly parent: HostedRepository | undefined;
  readonly #folder: string;
  readonly #objects: string;
  readonly #blobs = new Map<string, Buffer>();
  readonly #files = new Map<string, Map<string, string>>();
  #commits = 0;

  constructor(
    root: string,
    id: number,
    name: string,
    options: RepositoryOptions,
    parent?: HostedRepository,
  ) {
    this.id = id;
    this.name = name;
    this.options = options;
    this.parent = parent;
    this.#folder = mkdtempSync(join(root, "repository-"));
    // As on GitHub, a fork and its parent keep their objects in one place.
    this.#objects = parent ? parent.#objects : join(this.#folder, "objects");
    mkdirSync(this.#objects, { recursive: true });
    this.git(["init", "--bare", "--quiet", "--template="]);
    for (const { ref, object } of parent?.refs() ?? []) {
      this.git(["update-ref", ref, object.sha]);
    }
  }

  get defaultBranch(): string {
    return this.options.defaultBranch ?? "main";
  }

  git(args: string[], input?: string | Uint8Array): Buffer {
    const env = {
      PATH: process.env.PATH,
      SystemRoot: process.env.SystemRoot,
      HOME: this.#folder,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_DIR: this.#folder,
      GIT_OBJECT_DIRECTORY: this.#objects,
      GIT_COMMITTER_NAME: "Test",
      GIT_COMMITTER_EMAIL: "test@example.invalid",
    };
    return execFileSync("git", args, { env, input, stdio: "pipe", maxBuffer: 2 ** 30 });
  }

  /** Commits on top of a branch, which if new starts from the default one. Gives the commit id. */
  commit(changes: Changes, branch: string = this.defaultBranch): string {
    const ref = `refs/heads/${branch}`;
    const parent =
      this.resolve(`${ref}^{commit}`) ?? this.resolve(`refs/heads/${this.defaultBranch}^{commit}`);
    this.#commits += 1;
    const head = [
      `commit ${ref}`,
      `committer Test <test@example.invalid> ${1_700_000_000 + this.#commits} +0000`,
      `data <<END\nChange ${this.name}\nEND`,
      ...(parent === undefined ? [] : [`from ${parent}`]),
    ];
    const commands = Object.entries(changes).map(([path, change]) => importCommand(path, change));
    const script = Buffer.concat([Buffer.from(`${head.join("\n")}\n`), ...commands]);
    this.git(["fast-import", "--quiet"], script);
    return this.resolve(ref)!;
  }

  branch(name: string, at: string = `refs/heads/${this.defaultBranch}`): void {
    this.git(["update-ref", `refs/heads/${name}`, at]);
  }

  tag(name: string, options: { at?: string; annotated?: boolean } = {}): void {
    const at = options.at ?? `refs/heads/${this.defaultBranch}`;
    this.git(["tag", "--force", ...(options.annotated ? ["-m", name] : []), name, at]);
  }

  /** The id of the object that a revision names, if there is one. */
  resolve(revision: string): string | undefined {
    const line = this.git(["cat-file", "--batch-check"], `${revision}\n`).toString();
    return /^([0-9a-f]{40}) \w+ \d+/.exec(line)?.[1];
  }

  refs(): { ref: string; object: { sha: string; type: string } }[] {
    const format = "--format=%(refname) %(objectname) %(objecttype)";
    const lines = this.git(["for-each-ref", format]).toString().split("\n").slice(0, -1);
    return lines.map((line) => {
      const [ref = "", sha = "", type = ""] = line.split(" ");
      return { ref, object: { sha, type } };
    });
  }

  list(tree: string, recursive: boolean): GitEntry[] {
    const output = this.git(["ls-tree", "-z", "-l", ...(recursive ? ["-r", "-t"] : []), tree]);
    const lines = output.toString().split("\0").slice(0, -1);
    return lines.map((line) => {
      const [, mode = "", type = "", sha = "", size = "", path = ""] = TREE_LINE.exec(line) ?? [];
      return { path, mode, type, sha, ...(type === "blob" ? { size: Number(size) } : {}) };
    });
  }

  blob(sha: string): Buffer | undefined {
    this.#loadBlobs([sha]);
    return this.#blobs.get(sha);
  }

  /** The first file asked of a commit loads them all, which spares a process for each. */
  file(commit: string, path: string): Buffer | undefined {
    if (!this.#files.has(commit) && this.resolve(`${commit}^{commit}`) === commit) {
      const blobs = this.list(commit, true).filter((entry) => entry.type === "blob");
      this.#loadBlobs(blobs.map((entry) => entry.sha));
      this.#files.set(commit, new Map(blobs.map((entry) => [entry.path, entry.sha])));
    }
    return this.#blobs.get(this.#files.get(commit)?.get(path) ?? "");
  }

  #loadBlobs(ids: string[]): void {
    const wanted = ids.filter((id) => !this.#blobs.has(id));
    if (wanted.length === 0) {
      return;
    }
    const output = this.git(["cat-file", "--batch"], `${wanted.join("\n")}\n`);
    let at = 0;
    for (const id of wanted) {
      const start = output.indexOf("\n", at) + 1;
      const size = output.toString("utf8", at, start).split(" ")[2];
      at = size === undefined ? start : start + Number(size) + 1;
      if (size !== undefined) {
        this.#blobs.set(id, output.subarray(start, at - 1));
      }
    }
  }
}
