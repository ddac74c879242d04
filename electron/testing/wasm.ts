import loadWabt from "wabt";

let loading: ReturnType<typeof loadWabt> | undefined;

// Wider than the sandbox, so that a test can build what it must refuse.
const FEATURES = {
  exceptions: true,
  threads: true,
  tail_call: true,
  memory64: true,
  multi_memory: true,
  relaxed_simd: true,
};

/** Assembles WebAssembly text. It does not validate it. */
export async function wat(text: string): Promise<Uint8Array> {
  loading ??= loadWabt();
  const module = (await loading).parseWat("test.wat", text, FEATURES);
  try {
    module.resolveNames();
    return module.toBinary({}).buffer;
  } finally {
    module.destroy();
  }
}
