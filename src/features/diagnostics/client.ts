/** Speaks as much of the Language Server Protocol as it takes to get the errors of some texts. */
import { EventEmitter, once } from 'node:events';
import { basename, extname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { MessageConnection } from 'vscode-jsonrpc';
import type {
  Diagnostic,
  FullDocumentDiagnosticReport,
  InitializeParams,
  InitializeResult,
  PublishDiagnosticsParams,
  RegistrationParams,
  ServerCapabilities,
} from 'vscode-languageserver-protocol';
import { attempt, codeOf } from '../../core/errors.ts';
import { exitError } from '../../host/exit-error.ts';
import { createMessageConnection } from './jsonrpc.bundle.ts';
import type { ServerProcess } from './launch.ts';
import type { Problem } from './problems.ts';

const LANGUAGE_IDS: Record<string, RegExp> = {
  typescript: /^[cm]?ts$/,
  typescriptreact: /^tsx$/,
  javascript: /^[cm]?js$/,
  javascriptreact: /^jsx$/,
  python: /^pyi?$/,
  rust: /^rs$/,
  c: /^h$/,
  cpp: /^(cc|cxx|hh|hpp|hxx)$/,
  csharp: /^cs$/,
  ruby: /^rb$/,
  kotlin: /^kts?$/,
};
const TSSERVER_REQUEST = 'typescript.tsserverRequest';
/** A server that pushes errors without a version may push an empty list first. It counts as done once it is this quiet. */
const QUIET_MS = 500;
/** Such a server may also push nothing at all for a text whose errors are the same as before. */
const SILENT_MS = 2500;
/** The protocol's codes for a request that met a change in the files, and should be sent again. */
const TRY_AGAIN = ['-32801', '-32802'];
const ERROR_SEVERITY = 1;
const KEPT_STDERR = 2000;

export interface FileEvent {
  path: string;
  kind: 'created' | 'changed' | 'deleted';
}

const uriOf = (path: string): string => pathToFileURL(path).href;

function errorsAmong(diagnostics: Diagnostic[]): Problem[] {
  return diagnostics
    .filter(({ severity = ERROR_SEVERITY }) => severity === ERROR_SEVERITY)
    .map(({ range, message }) => ({
      line: range.start.line + 1,
      message: typeof message === 'string' ? message : message.value,
    }));
}

export class LanguageServer {
  /** Fires, with the cause, when the server has ended. */
  readonly ended: AbortSignal;
  readonly #connection: MessageConnection;
  readonly #news = new EventEmitter().setMaxListeners(0);
  readonly #open = new Set<string>();
  readonly #pushed = new Map<string, PublishDiagnosticsParams>();
  #capabilities: ServerCapabilities = {};
  /** A server may say so only some time after it has started. */
  #answersPulls = false;
  #pushesVersions = false;
  /** rust-analyzer answers before it has loaded the project, but finds nothing until then. */
  #loading = false;
  #version = 0;

  constructor({ child }: ServerProcess) {
    const end = new AbortController();
    let stderr = '';
    this.ended = end.signal;
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-KEPT_STDERR);
    });
    child.stdin.on('error', () => {});
    child
      .on('error', (error) => end.abort(error))
      .on('close', (code, signal) => end.abort(exitError(code ?? String(signal), stderr)));
    this.#connection = createMessageConnection(child.stdout, child.stdin);
    // A server's requests are for settings and registrations, to which "nothing" is a valid answer.
    this.#connection.onRequest(
      (_method, params) => (params as { items?: unknown[] } | undefined)?.items?.map(() => null) ?? null,
    );
    this.#connection.onRequest('client/registerCapability', ({ registrations }: RegistrationParams) => {
      this.#answersPulls ||= registrations.some(({ method }) => method === 'textDocument/diagnostic');
      this.#news.emit('news');
      return null;
    });
    this.#connection.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
      this.#pushed.set(attempt(() => uriOf(fileURLToPath(params.uri))) ?? '', params);
      this.#pushesVersions ||= typeof params.version === 'number';
      this.#news.emit('news');
    });
    this.#connection.onNotification('experimental/serverStatus', ({ quiescent }: { quiescent: boolean }) => {
      this.#loading = !quiescent;
      this.#news.emit('news');
    });
    this.#connection.listen();
  }

  async initialize(project: string): Promise<void> {
    const params: InitializeParams = {
      // In a sandbox, weft's process cannot be seen.
      processId: null,
      clientInfo: { name: 'weft' },
      rootUri: uriOf(project),
      workspaceFolders: [{ uri: uriOf(project), name: basename(project) }],
      initializationOptions: { disableAutomaticTypingAcquisition: true, checkOnSave: false },
      capabilities: {
        textDocument: { publishDiagnostics: { versionSupport: true }, diagnostic: { dynamicRegistration: true } },
        workspace: { workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
        experimental: { serverStatusNotification: true },
      },
    };
    const { capabilities, serverInfo } = await this.#connection.sendRequest<InitializeResult>('initialize', params);
    this.#capabilities = capabilities;
    this.#answersPulls = Boolean(capabilities.diagnosticProvider);
    this.#loading = serverInfo?.name === 'rust-analyzer';
    await this.#connection.sendNotification('initialized', {});
  }

  async reportFiles(events: FileEvent[]): Promise<void> {
    const changes = events.map(({ path, kind }) => ({
      uri: uriOf(path),
      type: ['created', 'changed', 'deleted'].indexOf(kind) + 1,
    }));
    if (changes.length > 0) await this.#connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
  }

  /** The errors that each file has with the given text, in the same order. The texts stay in force until `closeAll`. */
  async errorsOf(files: [path: string, text: string][], signal: AbortSignal): Promise<Problem[][]> {
    while (this.#loading) await once(this.#news, 'news', { signal });
    const version = ++this.#version;
    if (!this.#pushesVersions) this.#pushed.clear();
    for (const [path, text] of files) await this.#setText(path, text, version);
    const uris = files.map(([path]) => uriOf(path));

    if (this.#capabilities.executeCommandProvider?.commands.includes(TSSERVER_REQUEST))
      return Promise.all(uris.map((uri) => this.#askTsserver(uri)));
    await this.#awaitPushes(uris, version, signal);
    if (this.#answersPulls) return Promise.all(uris.map((uri) => this.#pull(uri, signal)));
    return uris.map((uri) => errorsAmong(this.#pushed.get(uri)?.diagnostics ?? []));
  }

  /** From now on the server goes by what is on disk. */
  async closeAll(): Promise<void> {
    for (const uri of this.#open)
      await this.#connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
    this.#open.clear();
  }

  #setText(path: string, text: string, version: number): Promise<void> {
    const uri = uriOf(path);
    // Without `wantDiagnostics`, clangd says nothing of a text that has not changed.
    const change = {
      textDocument: { uri, version },
      contentChanges: [{ text }],
      wantDiagnostics: true,
      forceRebuild: true,
    };
    if (this.#open.has(uri)) return this.#connection.sendNotification('textDocument/didChange', change);
    this.#open.add(uri);
    const extension = extname(path).slice(1).toLowerCase();
    const languageId = Object.keys(LANGUAGE_IDS).find((id) => LANGUAGE_IDS[id]?.test(extension)) ?? extension;
    return this.#connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId, version, text },
    });
  }

  async #pull(uri: string, signal: AbortSignal): Promise<Problem[]> {
    for (;;) {
      try {
        const report = await this.#connection.sendRequest<FullDocumentDiagnosticReport | null>(
          'textDocument/diagnostic',
          { textDocument: { uri } },
        );
        return errorsAmong(report?.items ?? []);
      } catch (error) {
        if (signal.aborted || !TRY_AGAIN.includes(String(codeOf(error)))) throw error;
      }
    }
  }

  /** typescript-language-server pushes errors late and without a version, but passes on a direct question to tsserver. */
  async #askTsserver(file: string): Promise<Problem[]> {
    type Answer = { body?: { start: { line: number }; text: string; category: string }[] };
    const command = { command: TSSERVER_REQUEST, arguments: ['semanticDiagnosticsSync', { file }] };
    const answer = await this.#connection.sendRequest<Answer | null>('workspace/executeCommand', command);
    return (answer?.body ?? [])
      .filter(({ category }) => category === 'error')
      .map(({ start, text }) => ({ line: start.line, message: text }));
  }

  async #awaitPushes(uris: string[], version: number, signal: AbortSignal): Promise<void> {
    while (!this.#answersPulls && !uris.every((uri) => this.#pushed.get(uri)?.version === version)) {
      // On a first text even a server that pushes nothing for an unchanged list has something to say.
      const patience = uris.every((uri) => this.#pushed.has(uri)) ? QUIET_MS : version > 1 && SILENT_MS;
      const timer =
        !this.#pushesVersions && patience ? setTimeout(() => this.#news.emit('news', 'quiet'), patience) : undefined;
      const [quiet] = await once(this.#news, 'news', { signal }).finally(() => clearTimeout(timer));
      if (quiet) return;
    }
  }
}
