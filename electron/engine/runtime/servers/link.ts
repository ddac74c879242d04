import type { Transport } from "@modelcontextprotocol/client";

/** The way to one server: its process, or its address. */
export interface Link {
  /** A new one for each attempt at a handshake. Closing it leaves the server running. */
  transport(): Transport;
  close(): Promise<void>;
}
