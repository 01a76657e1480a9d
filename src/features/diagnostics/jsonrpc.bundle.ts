export { default as crossSpawn } from 'cross-spawn';
export { createMessageConnection } from 'vscode-jsonrpc/node';
