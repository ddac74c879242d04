const UNITS = ["KiB", "MiB", "GiB"];

/** The first call of `toLocaleString` loads locale data, which shows in the time of a launch. */
export function formatNumber(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Such as "1 file" or "5,000 files". */
export function count(amount: number, singular: string, plural: string = `${singular}s`): string {
  return `${formatNumber(amount)} ${amount === 1 ? singular : plural}`;
}

export function byteSize(bytes: number): string {
  let size = count(bytes, "byte");
  let scaled = bytes;
  for (const unit of UNITS) {
    scaled /= 1024;
    if (scaled >= 1) {
      size = `${Number(scaled.toFixed(1))} ${unit}`;
    }
  }
  return size;
}

/** An agent's tool list in words, for where nothing enforces it. No list means no limit. */
export function toolLimit(tools: string[] | undefined): string | undefined {
  if (tools === undefined) {
    return undefined;
  }
  return tools.length === 0 ? "Use no tools." : `Use only these tools: ${tools.join(", ")}.`;
}
