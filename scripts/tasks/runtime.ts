import { findElectron } from "../runtime/electron.ts";

export async function run(): Promise<number> {
  console.log(findElectron());
  return 0;
}
