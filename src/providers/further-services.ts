/** Services that need nothing but an address, a key and a few quirks. */
import type { Quirks, Service } from './services.ts';

function chat(display: string, baseUrl: string, keyVariable: string, model: string, quirks?: Quirks): Service {
  return { display, protocol: 'openai-chat', baseUrl, keyVariables: [keyVariable], model, window: 128_000, quirks };
}

/** The service, and as `NAME-cn` its endpoint in mainland China, which has accounts of its own. */
function withMainland(name: string, service: Service, baseUrl: string): Record<string, Service> {
  const display = `${service.display}, mainland China`;
  return { [name]: service, [`${name}-cn`]: { ...service, display, baseUrl, catalogues: [name], onlyWhenNamed: true } };
}

export const FURTHER_SERVICES: Record<string, Service> = {
  ...withMainland(
    'moonshot',
    chat('Moonshot (Kimi)', 'https://api.moonshot.ai/v1', 'MOONSHOT_API_KEY', 'kimi-k3', { requiresReasoning: true }),
    'https://api.moonshot.cn/v1',
  ),
  ...withMainland(
    'zai',
    chat('Z.ai (GLM)', 'https://api.z.ai/api/paas/v4', 'ZAI_API_KEY', 'glm-5.3', {
      thinkingField: 'thinking',
      // Without `clear_thinking: false`, earlier reasoning is dropped from the prompt, and the cache misses.
      extraFields: { tool_stream: true, thinking: { type: 'enabled', clear_thinking: false } },
    }),
    'https://open.bigmodel.cn/api/paas/v4',
  ),
  ...withMainland(
    'qwen',
    chat(
      'Qwen (Alibaba Cloud)',
      'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
      'DASHSCOPE_API_KEY',
      'qwen3.8-max',
      {
        thinkingField: 'enable_thinking',
      },
    ),
    'https://dashscope.aliyuncs.com/compatible-mode/v1',
  ),
  ...withMainland(
    'minimax',
    {
      ...chat('MiniMax', 'https://api.minimax.io/anthropic/v1', 'MINIMAX_API_KEY', 'MiniMax-M3'),
      protocol: 'anthropic',
    },
    'https://api.minimaxi.com/anthropic/v1',
  ),
  xiaomi: chat('Xiaomi (MiMo)', 'https://api.xiaomimimo.com/v1', 'XIAOMI_API_KEY', 'mimo-v2.6-pro', {
    requiresReasoning: true,
    thinkingField: 'thinking',
    refuses: ['reasoning_effort', 'max_tokens'],
  }),
  cerebras: chat('Cerebras', 'https://api.cerebras.ai/v1', 'CEREBRAS_API_KEY', 'gpt-oss-120b'),
  fireworks: chat(
    'Fireworks',
    'https://api.fireworks.ai/inference/v1',
    'FIREWORKS_API_KEY',
    'accounts/fireworks/models/kimi-k3',
    {
      requiresReasoning: true,
      affinityHeader: 'x-session-affinity',
    },
  ),
  baseten: chat('Baseten', 'https://inference.baseten.co/v1', 'BASETEN_API_KEY', 'zai-org/GLM-5.3', {
    affinityHeader: 'x-session-affinity',
  }),
  huggingface: {
    ...chat('Hugging Face', 'https://router.huggingface.co/v1', 'HF_TOKEN', 'moonshotai/Kimi-K3'),
    onlyWhenNamed: true,
  },
  vercel: {
    ...chat(
      'Vercel AI Gateway',
      'https://ai-gateway.vercel.sh/v1',
      'AI_GATEWAY_API_KEY',
      'anthropic/claude-sonnet-5.6',
    ),
    protocol: 'anthropic',
  },
  nvidia: chat(
    'NVIDIA',
    'https://integrate.api.nvidia.com/v1',
    'NVIDIA_API_KEY',
    'nvidia/nemotron-3.5-super-vl-120b-a12b',
    {
      refuses: ['reasoning_effort'],
    },
  ),
};
