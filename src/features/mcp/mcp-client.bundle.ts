export {
  auth,
  Client,
  ClientCredentialsProvider,
  InsufficientScopeError,
  isSpecType,
  PrivateKeyJwtProvider,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  serializeMessage,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
export { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/client/validators/cf-worker';
export { default as crossSpawn } from 'cross-spawn';
