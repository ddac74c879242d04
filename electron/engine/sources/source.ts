import type { Progress } from "../../../shared/discovery.ts";
import type { Origin } from "../../../shared/review.ts";
import type { SourceTree } from "../snapshot/tree.ts";

/** A place that packages come from, opened for listing and reading. */
export interface Source {
  tree: SourceTree;
  mode: "file" | "folder";
  /** Reading costs a download, so a scan lists packages without reading them. */
  remote?: boolean;
  /** The origin of the package in a folder of the tree, the root being `""`. */
  originOf(folder: string): Origin;
}

/** How to reach the network. A source keeps this object, and consults it afresh for each read. */
export interface Access {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Only ever one that the user gave for this purpose. */
  gitHubToken?: string;
  /** The system's proxy for a URL, as a URL. Without it, `HTTPS_PROXY` and its kin decide. */
  proxyFor?: (url: string) => Promise<string | undefined>;
}
