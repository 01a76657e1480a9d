/** How to drive each agent. */
import { fileURLToPath } from 'node:url';
import type { Call } from './dialects.ts';

export interface Setting {
  /** The scripted model's address. */
  url: string;
  home: string;
  cwd: string;
  prompt: string;
}

export interface Driver {
  /** A peer's package, and the command that it installs. */
  npm?: string;
  bin?: string;
  /** How to start one that is not installed from npm. */
  command?: string[];
  /** Whether it has been told that the window holds a million tokens. */
  hasLargeWindow?: true;
  /** Points it at the model, and turns off telemetry and updates. */
  env?(setting: Setting): Record<string, string>;
  /** Files for its home folder, so that it asks no first-run question. */
  files?(setting: Setting): Record<string, string | object>;
  /** The arguments for one unattended run with the tools allowed. */
  headless(setting: Setting): string[];
  /** The arguments for the interactive screen. */
  tui?(setting: Setting): string[];
  /** Its own tool call for each action. Paths are absolute. */
  read(path: string): Call;
  edit(path: string, before: string, after: string): Call;
  shell(command: string): Call;
}

/** A driver that has entered a race. */
export interface Contestant extends Driver {
  name: string;
  command: string[];
  /** Holds its home and its project. */
  scratch: string;
  /** Where a peer is installed. */
  dir: string;
  /** Keeps a screen or a request, if `--save` asks for that. */
  save(file: string, content: string | object): void;
}

const KEY = 'not-a-real-key';
const call = (name: string, args: Call['args']): Call => ({ name, args });

/** Codex's default model has one "exec" tool, which runs JavaScript that calls the real tools. */
const codexTool = (name: string, input: unknown): Call =>
  call('exec', `text(await tools.${name}(${JSON.stringify(input)}));`);

const weftFlags = (url: string): string[] => [
  '--mode',
  'full',
  '--provider',
  'openai',
  '--base-url',
  `${url}/v1`,
  '--model',
  'scripted',
  '--context',
  '1m',
];
const weftTools: Pick<Driver, 'read' | 'edit' | 'shell'> = {
  read: (path) => call('read', { path }),
  edit: (path, old_string, new_string) => call('edit', { path, old_string, new_string }),
  shell: (command) => call('shell', { command }),
};

export const contestants: Record<string, Driver> = {
  weft: {
    command: [process.execPath, fileURLToPath(new URL('../../dist/weft.cjs', import.meta.url))],
    hasLargeWindow: true,
    env: ({ home }) => ({ WEFT_HOME: `${home}/.weft`, OPENAI_API_KEY: KEY }),
    headless: ({ url, prompt }) => ['-p', prompt, ...weftFlags(url)],
    tui: ({ url }) => weftFlags(url),
    ...weftTools,
  },

  floor: {
    hasLargeWindow: true,
    command: [process.execPath, fileURLToPath(new URL('floor.mjs', import.meta.url))],
    headless: ({ url, prompt }) => [url, prompt],
    ...weftTools,
  },

  claude: {
    npm: '@anthropic-ai/claude-code',
    bin: 'claude',
    env: ({ url }) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
    }),
    files: ({ cwd }) => ({
      '.claude.json': {
        hasCompletedOnboarding: true,
        theme: 'dark',
        customApiKeyResponses: { approved: [KEY], rejected: [] },
        projects: { [cwd]: { hasTrustDialogAccepted: true } },
      },
    }),
    // An allow list, because it will not skip permissions altogether for root.
    headless: ({ prompt }) => ['-p', prompt, '--permission-mode', 'manual', '--allowedTools', 'Read,Edit,Write,Bash'],
    tui: () => ['--permission-mode', 'manual'],
    read: (file_path) => call('Read', { file_path }),
    edit: (file_path, old_string, new_string) => call('Edit', { file_path, old_string, new_string }),
    shell: (command) => call('Bash', { command }),
  },

  codex: {
    npm: '@openai/codex',
    bin: 'codex',
    env: () => ({ RACE_API_KEY: KEY }),
    files: ({ url, cwd }) => ({
      '.codex/app-server-daemon/settings.json': { updater: { autoUpdateEnabled: false } },
      '.codex/config.toml': [
        'model_provider = "race"',
        'check_for_update_on_startup = false',
        '[features]',
        'daemon_updates = false',
        'in_app_updates = false',
        '[analytics]',
        'enabled = false',
        '[feedback]',
        'enabled = false',
        '[model_providers.race]',
        'name = "race"',
        `base_url = "${url}/v1"`,
        'env_key = "RACE_API_KEY"',
        'wire_api = "responses"',
        `[projects.${JSON.stringify(cwd)}]`,
        'trust_level = "trusted"',
        '',
      ].join('\n'),
    }),
    headless: ({ prompt }) => ['exec', '--sandbox', 'danger-full-access', prompt],
    tui: () => [],
    read: (path) => codexTool('exec_command', { cmd: `cat ${path}` }),
    edit: (path, old, now) =>
      codexTool('apply_patch', `*** Begin Patch\n*** Update File: ${path}\n@@\n-${old}\n+${now}\n*** End Patch\n`),
    shell: (cmd) => codexTool('exec_command', { cmd }),
  },

  opencode: {
    npm: 'opencode-ai',
    bin: 'opencode',
    hasLargeWindow: true,
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    }),
    files: ({ url }) => ({
      '.config/opencode/opencode.json': {
        model: 'race/scripted',
        share: 'disabled',
        autoupdate: false,
        provider: {
          race: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { scripted: { limit: { context: 1_000_000, output: 32_000 } } },
          },
        },
      },
    }),
    headless: ({ prompt }) => ['run', '--auto', prompt],
    tui: () => [],
    read: (filePath) => call('read', { filePath }),
    edit: (filePath, oldString, newString) => call('edit', { filePath, oldString, newString }),
    shell: (command) => call('bash', { command, description: 'Print a line' }),
  },

  gemini: {
    npm: '@google/gemini-cli',
    bin: 'gemini',
    env: ({ url }) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    files: () => ({
      '.gemini/settings.json': {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        // Its router and loop detector each need a real model's verdict.
        model: { name: 'pro', disableLoopDetection: true },
      },
    }),
    headless: ({ prompt }) => ['--approval-mode', 'yolo', '-p', prompt],
    tui: () => [],
    read: (file_path) => call('read_file', { file_path }),
    edit: (file_path, old_string, new_string) =>
      call('replace', { file_path, instruction: 'Change one line.', old_string, new_string }),
    shell: (command) => call('run_shell_command', { command }),
  },

  pi: {
    npm: '@earendil-works/pi-coding-agent',
    bin: 'pi',
    hasLargeWindow: true,
    env: () => ({ PI_OFFLINE: '1', PI_TELEMETRY: '0' }),
    files: ({ url }) => ({
      '.pi/agent/settings.json': { defaultProvider: 'race', defaultModel: 'scripted' },
      '.pi/agent/models.json': {
        providers: {
          race: {
            baseUrl: `${url}/v1`,
            api: 'openai-completions',
            apiKey: KEY,
            models: [{ id: 'scripted', contextWindow: 1_000_000 }],
          },
        },
      },
    }),
    headless: ({ prompt }) => ['-p', prompt],
    tui: () => [],
    read: (path) => call('read', { path }),
    edit: (path, oldText, newText) => call('edit', { path, edits: [{ oldText, newText }] }),
    shell: (command) => call('bash', { command }),
  },
};
