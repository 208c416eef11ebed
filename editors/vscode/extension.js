// Starts `headwater lsp` for the workspace. Every feature is the server's.
const { existsSync } = require("node:fs");
const { join } = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_PROJECT = [".venv/bin/headwater", ".venv/Scripts/headwater.exe", "venv/bin/headwater"].concat(
  process.platform === "win32" ? [] : ["node_modules/.bin/headwater"],
);

/**
 * @param {string} root
 * @returns {string}
 */
function findBinary(root) {
  const chosen = vscode.workspace.getConfiguration("headwater").get("path", "");
  return chosen || IN_PROJECT.map((it) => join(root, it)).find(existsSync) || "headwater";
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = async (context) => {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (!root) return;
  const server = { command: findBinary(root), args: ["lsp"], options: { cwd: root } };
  // Any file may be governed code.
  const client = new LanguageClient("headwater", "Headwater", server, { documentSelector: [{ scheme: "file" }] });
  context.subscriptions.push(client);
  await client.start();
};
