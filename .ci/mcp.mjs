// The official MCP client drives a built binary, in both eras of the protocol.
// Usage: node .ci/mcp.mjs BINARY

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const command = resolve(process.argv[2]);
const example = new URL("../corpus-fixtures/example", import.meta.url);

/**
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<string>} the texts of a call that has to succeed
 */
async function call(client, name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  const text = content.map((it) => (it.type === "text" ? it.text : "")).join("");
  assert.equal(isError, false, text);
  return text;
}

/**
 * @param {string} version what the two sides have to agree on
 * @param {import("@modelcontextprotocol/client").ClientOptions} options
 * @returns {Promise<void>}
 */
async function drive(version, options) {
  const root = mkdtempSync(join(tmpdir(), "headwater-"));
  const client = new Client({ name: "test", version: "0" }, options);
  try {
    cpSync(example, root, { recursive: true });
    const where = ["--root", root, "--now", "2026-03-01"];
    const args = ["mcp", "--watch", "--write", ...where];
    await client.connect(new StdioClientTransport({ command, args }));
    assert.equal(client.getNegotiatedProtocolVersion(), version);
    assert.equal(client.getServerVersion()?.name, "headwater");
    assert.equal((await client.listTools()).tools.length, 10);

    const [id, path] = ["SHOP-SPEC-refunds", "src/refunds.py"];
    const routed = await client.callTool({ name: "route", arguments: { task: `edit ${path}` } });
    assert.match(JSON.stringify(routed.structuredContent), /docs\/specs\/refunds\.md/);
    assert.match(await call(client, "governing_docs_for_path", { path }), /Refunds/);
    assert.match(await call(client, "resolve_identifier", { id }), /Refunds/);
    assert.match(await call(client, "explain", { target: id }), /Refunds/);
    assert.match(await call(client, "related", { target: id }), /governs/);
    assert.match(await call(client, "kinds", { format: "text" }), /decision/);
    assert.match(await call(client, "new", { kind: "decision", title: "Ship free" }), /^Wrote/);
    assert.match(await call(client, "fix", { format: "text" }), /^(Fixed|Nothing to fix)/);
    assert.equal(
      await call(client, "check", { format: "json" }),
      execFileSync(command, ["check", "--json", ...where], { encoding: "utf8" }),
    );

    assert.equal((await client.callTool({ name: "route", arguments: {} })).isError, true);
    await assert.rejects(client.callTool({ name: "commit", arguments: {} }), { code: -32602 });
    console.log(`MCP ${version}: ok`);
  } finally {
    await client.close();
    rmSync(root, { recursive: true });
  }
}

await drive("2025-11-25", {});
await drive("2026-07-28", { versionNegotiation: { mode: "auto" } });
