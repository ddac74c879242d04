/** What things cost in fuel. Nothing that takes long may be cheap, or a loop of it runs for long. */
export const PRICES = {
  instruction: 1,
  /** On entering a function, which has to clear them. */
  local: 1,
  /** For an instruction that the engine hands to its runtime, such as a bulk operation. */
  slowInstruction: 20,
  /** `memory.grow` and `table.grow`, whether they succeed or not. */
  growth: 1000,
  /** A bulk operation on memory costs one more for each so many bytes. */
  bulkBytesPerFuel: 64,
  tableElement: 1,
  hostCall: 1000,
  /** For each byte that the host copies, parses or prints. */
  hostByte: 1,
} as const;
