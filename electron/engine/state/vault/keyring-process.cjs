// Answers one request of keyring.ts. Plain JavaScript, so that Node runs it with or without a build.

// An ordinary exit would wait for a keyring call that is still pending.
process.once("disconnect", () => process.kill(process.pid, "SIGKILL"));

process.once("message", async ({ service, account, store }) => {
  try {
    const keytar = require("keytar");
    if (store !== undefined) {
      await keytar.setPassword(service, account, store);
    }
    process.send?.({ stored: await keytar.getPassword(service, account) });
  } catch (error) {
    process.send?.({ fault: error instanceof Error ? error.message : String(error) });
  }
});
