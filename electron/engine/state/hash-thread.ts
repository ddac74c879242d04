import { parentPort, workerData } from "node:worker_threads";
import { isTreeIntact } from "./package-trees.ts";

// Under Electron, a package's .asar file would be read as a folder.
process.noAsar = true;

const { home, digest } = workerData as { home: string; digest: string };
parentPort?.postMessage({ isIntact: isTreeIntact(home, { digest }), at: Date.now() });
