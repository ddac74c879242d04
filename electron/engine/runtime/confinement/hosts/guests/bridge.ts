/**
 * Runs in the sandbox before the code does. It opens the proxy's port there, hands that to the
 * proxy over their Unix socket, and ends. So nothing lies on disk, and nothing has to copy bytes.
 */
import { createServer } from "node:net";
import { BRIDGE_PORT, LOOPBACK } from "../variables.ts";

const port = createServer().listen(BRIDGE_PORT, LOOPBACK, () => {
  process.send?.("port", port, (error: Error | null) => process.exit(error ? 1 : 0));
});
