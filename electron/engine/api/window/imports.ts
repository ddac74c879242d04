import { randomUUID } from "node:crypto";
import type { Scan } from "../../../../shared/discovery.ts";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { Opened, Preview } from "../../../../shared/ipc-results.ts";
import type { Installed } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { locatePackage } from "../../formats/locate.ts";
import { openCandidate } from "../../formats/open-candidate.ts";
import { openFromSource, type Package } from "../../formats/package.ts";
import { packageRoot } from "../../formats/package-root.ts";
import { scanSource } from "../../formats/scan.ts";
import { formatById } from "../../formats/table.ts";
import { openBundled } from "../../sources/bundled.ts";
import { openPath, openRemote } from "../../sources/open.ts";
import type { Source } from "../../sources/source.ts";
import { journalRefusals } from "../../state/journal/journal.ts";
import { readLedger } from "../../state/ledger.ts";
import { Occupancy } from "../../state/workspace/occupancy.ts";
import { assertPinNotRequired } from "../../trust/policy/import-pin.ts";
import { reviewPackage } from "../../trust/review.ts";
import { importPackage, renamed } from "../import.ts";
import type { Network } from "./network.ts";
import { Previews } from "./previews.ts";

type Read = () => Promise<Package>;

interface OpenScan extends Scan {
  source: Source;
}

/** The way into a workspace: scan, preview, import. */
export class Imports {
  readonly previews = new Previews<Read>();
  readonly #workspace: Workspace;
  readonly #network: Network;
  /** The last of each, since a dropped folder must not end the scan that Discover shows. */
  readonly #scans = new Map<"local" | "remote", OpenScan>();

  constructor(workspace: Workspace, network: Network) {
    this.#workspace = workspace;
    this.#network = network;
  }

  /** Previews what the user chose, or lists what lies below it when it is no package itself. */
  async openPath(path: string): Promise<Opened> {
    const source = await openPath(path);
    if (
      source.mode === "folder" &&
      (await locatePackage(packageRoot(source.tree), "chosen")) === undefined
    ) {
      const scan = await this.#scan(source);
      if (scan.candidates.length > 0) {
        return { type: "scan", scan };
      }
    }
    const preview = await this.#preview(async () => openFromSource(await openPath(path), ""));
    return { type: "preview", preview };
  }

  async scanRemote({ source, ref }: CallInput<"scanRemote">): Promise<Scan> {
    return this.#scan(await openRemote(source, this.#network.begin(), ref?.trim() || undefined));
  }

  previewBundled({ id }: CallInput<"previewBundled">): Promise<Preview> {
    return this.#preview(() => openFromSource(openBundled(id), ""));
  }

  previewCandidate({ scan, index }: CallInput<"previewCandidate">): Promise<Preview> {
    const open = [...this.#scans.values()].find((each) => each.token === scan);
    const candidate = open?.candidates[index];
    if (open === undefined || candidate === undefined) {
      throw new Refusal("preview-expired", "This list is no longer open.", "Scan it again.");
    }
    return this.#preview(() => openCandidate(open.source, candidate, this.#network.begin()));
  }

  previewDeclared(ref: ExtensionRef): Promise<Preview> {
    return this.#preview(async () => {
      const { fetchDeclared } = await import("./declarations.ts");
      return fetchDeclared(this.#workspace, ref, this.#network.begin());
    });
  }

  previewAgain({ token }: CallInput<"previewAgain">): Promise<Preview> {
    return this.#preview(this.previews.requestOf(token));
  }

  importPreview({ token, as }: CallInput<"importPreview">): Promise<Installed> {
    return journalRefusals(this.#workspace, "import", async () => {
      const { current } = this.previews.redeem(token);
      assertPinNotRequired(current, "install", current.extension.id);
      return importPackage(this.#workspace, renamed(current, as), [current.snapshot.digest]);
    });
  }

  declarePreview({ token }: CallInput<"declarePreview">): Promise<Installed> {
    return journalRefusals(this.#workspace, "import", async () => {
      const { current } = this.previews.redeem(token);
      const { declarePackage } = await import("./declarations.ts");
      return declarePackage(this.#workspace, current);
    });
  }

  async #entryFor(opened: Package): Promise<string | undefined> {
    if (opened.extension.program?.type !== "module") {
      return undefined;
    }
    const { newEntryFor } = await import("./declarations.ts");
    return newEntryFor(this.#workspace, opened)?.text;
  }

  async #scan(source: Source): Promise<Scan> {
    const candidates = await scanSource(source, false);
    const scan = { token: randomUUID(), origin: source.originOf(""), candidates };
    this.#scans.set(source.remote ? "remote" : "local", { ...scan, source });
    return scan;
  }

  #preview(read: Read): Promise<Preview> {
    return journalRefusals(this.#workspace, "import", async () => {
      const opened = await read();
      const ledger = readLedger(this.#workspace);
      const shown = reviewPackage(this.#workspace, ledger, opened);
      return {
        ...this.previews.issue(read, shown),
        review: shown.review,
        nameTaken: new Occupancy(this.#workspace, ledger).has(opened.extension),
        canRename: formatById(opened.extension.format).canRename,
        entry: await this.#entryFor(opened),
      };
    });
  }
}
