/** Azure, Bedrock and Vertex: each serves several vendors' APIs under an address that depends on the account. */
import type { Env } from '../host/platform.ts';
import type { Service } from './services.ts';

const CLAUDE = /claude/i;

function azureAddress(env: Env): string | undefined {
  const resource = env.AZURE_OPENAI_RESOURCE_NAME;
  return env.AZURE_OPENAI_BASE_URL || env.AZURE_OPENAI_ENDPOINT || (resource && `https://${resource}.openai.azure.com`);
}

function awsRegion(env: Env): string {
  return env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
}

function vertexAddress(env: Env): string | undefined {
  const project = env.GOOGLE_CLOUD_PROJECT || env.ANTHROPIC_VERTEX_PROJECT_ID;
  const location = env.GOOGLE_CLOUD_LOCATION || env.CLOUD_ML_REGION || 'global';
  const regional = /^(us|eu)$/.test(location) ? `aiplatform.${location}.rep` : `${location}-aiplatform`;
  const host = `${location === 'global' ? 'aiplatform' : regional}.googleapis.com`;
  return project && `https://${host}/v1/projects/${project}/locations/${location}`;
}

export const CLOUDS: Record<string, Service> = {
  azure: {
    display: 'Azure OpenAI and Foundry',
    protocol: 'openai-responses',
    baseUrl: '',
    addressIn: azureAddress,
    addressVariable: 'AZURE_OPENAI_ENDPOINT',
    // Every account has a host of its own, so any host that the user gives counts as Azure's and gets the key.
    hosts: /./,
    apis: [
      { models: CLAUDE, protocol: 'anthropic', path: '/anthropic/v1' },
      { protocol: 'openai-responses', path: '/openai/v1', keyHeader: 'api-key' },
    ],
    keyVariables: ['AZURE_OPENAI_API_KEY'],
    onlyWhenNamed: true,
    model: 'gpt-6.2-sol',
    catalogues: ['openai', 'anthropic'],
    window: 128_000,
    quirks: { refuses: ['max_tokens'] },
  },
  bedrock: {
    display: 'Amazon Bedrock',
    protocol: 'anthropic',
    baseUrl: 'https://bedrock-mantle.us-east-1.api.aws',
    addressIn: (env) => `https://bedrock-mantle.${awsRegion(env)}.api.aws`,
    hosts: /^bedrock-mantle\.[\w-]+\.api\.aws$/,
    apis: [
      { models: CLAUDE, protocol: 'anthropic', path: '/anthropic/v1', keyHeader: 'authorization' },
      { protocol: 'openai-responses', path: '/openai/v1' },
    ],
    keyVariables: ['AWS_BEARER_TOKEN_BEDROCK'],
    credentials: 'aws',
    model: 'anthropic.claude-sonnet-5-6',
    catalogues: ['anthropic', 'openai'],
    window: 200_000,
  },
  vertex: {
    display: 'Google Vertex AI',
    protocol: 'gemini',
    baseUrl: '',
    addressIn: vertexAddress,
    addressVariable: 'GOOGLE_CLOUD_PROJECT',
    hosts: /(^|-)aiplatform(\.\w+\.rep)?\.googleapis\.com$/,
    apis: [
      { models: CLAUDE, protocol: 'anthropic', path: '/publishers/anthropic', keyHeader: 'authorization' },
      { protocol: 'gemini', path: '/publishers/google', keyHeader: 'authorization' },
    ],
    keyVariables: [],
    credentials: 'gcloud',
    model: 'gemini-3.8-flash',
    catalogues: ['google', 'anthropic'],
    window: 200_000,
    quirks: { rawPredict: true },
  },
};
