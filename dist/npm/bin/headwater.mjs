#!/usr/bin/env node
// Runs the binary for this platform. The folders are named as `uname` would, for the hooks' sake.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string | undefined>} */
const binaries = {
  "linux x64": "Linux-x86_64/headwater",
  "linux arm64": "Linux-aarch64/headwater",
  "darwin x64": "Darwin-x86_64/headwater",
  "darwin arm64": "Darwin-arm64/headwater",
  "win32 x64": "Windows-x86_64/headwater.exe",
  "win32 arm64": "Windows-aarch64/headwater.exe",
};
const platform = `${process.platform} ${process.arch}`;
const binary = fileURLToPath(new URL(binaries[platform] ?? "none", import.meta.url));
const { error, status } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
if (error) {
  console.error(`error: this package has no binary that runs on ${platform} (${error.message})`);
  console.error("help: build Headwater from its source with `cargo install`");
}
process.exit(status ?? 1);
