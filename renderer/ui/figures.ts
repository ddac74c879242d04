export function formatNumber(value: number): string {
  return value.toLocaleString("en");
}

export function shortHash(hash: string): string {
  return hash.slice(0, 12);
}
