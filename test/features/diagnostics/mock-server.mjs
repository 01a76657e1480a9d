// A language server that finds an error in each line with BAD in it, and pushes it with the text's version.
// With `gate FILE` it waits until that file exists. In a message, `$NAME` becomes the value of that variable.
import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMessageConnection } from 'vscode-jsonrpc/node';

const [, , manner, gate] = process.argv;
const connection = createMessageConnection(process.stdin, process.stdout);

async function push({ uri, version }, text) {
  while (manner === 'gate' && !existsSync(gate)) await sleep(20);
  const diagnostics = text
    .replace(/\$(\w+)/g, (_, name) => process.env[name] ?? 'unset')
    .split('\n')
    .flatMap((source, line) => (source.includes('BAD') ? { range: { start: { line } }, message: source } : []));
  await connection.sendNotification('textDocument/publishDiagnostics', { uri, version, diagnostics });
}

try {
  writeFileSync('written-by-server', '');
} catch {
  // The sandbox forbids it.
}
connection.onRequest('initialize', () => ({ capabilities: {} }));
connection.onNotification('textDocument/didOpen', ({ textDocument }) => push(textDocument, textDocument.text));
connection.onNotification('textDocument/didChange', ({ textDocument, contentChanges }) =>
  push(textDocument, contentChanges[0].text),
);
connection.listen();
setInterval(() => {}, 1000);
