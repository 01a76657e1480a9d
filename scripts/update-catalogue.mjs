// Rewrites src/providers/catalogue/ from the model list that @earendil-works/pi-ai (MIT) publishes.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const PROVIDERS = ['anthropic', 'openai', 'google', 'deepseek', 'openrouter', 'groq', 'together', 'mistral', 'xai'];
/** Services by weft's name, with pi's. Of a host of many models, only those that match its pattern are kept. */
const FURTHER = {
  moonshot: ['moonshotai'],
  zai: ['zai'],
  qwen: ['qwen-token-plan', /^qwen/],
  minimax: ['minimax', /^MiniMax/],
  xiaomi: ['xiaomi'],
  cerebras: ['cerebras'],
  fireworks: ['fireworks', /models\/(kimi-k3|glm-5p3)/],
  baseten: ['baseten', /Kimi-K3|GLM-5\.[3-9]$/],
  huggingface: ['huggingface', /Kimi-K3|GLM-5\.[3-9]/],
  vercel: ['vercel-ai-gateway', /^anthropic\/claude-(sonnet|opus|haiku)-5\.\d$/],
  nvidia: ['nvidia', /nemotron-3\.5/],
};
const LEVELS = ['off', 'low', 'medium', 'high', 'xhigh', 'max'];
/** These two exist only where a model names them. */
const RARE_LEVELS = ['xhigh', 'max'];

function row({ contextWindow, maxTokens, input, cost, reasoning, thinkingLevelMap, compat }) {
  const rates = ({ input, output, cacheRead, cacheWrite }) => ({
    input,
    output,
    cacheRead: cacheRead || undefined,
    cacheWrite: cacheWrite || undefined,
  });
  const tiers = cost.tiers?.map((tier) => ({ inputTokensAbove: tier.inputTokensAbove, ...rates(tier) }));
  return {
    window: contextWindow,
    maxOutput: maxTokens,
    images: input.includes('image'),
    // A router's price depends on the model that it picks, and is listed as zero or less.
    price: cost.input > 0 ? { ...rates(cost), tiers } : undefined,
    levels: reasoning
      ? LEVELS.filter((level) =>
          RARE_LEVELS.includes(level) ? thinkingLevelMap?.[level] : thinkingLevelMap?.[level] !== null,
        )
      : [],
    adaptive: compat?.forceAdaptiveThinking,
  };
}

const folder = mkdtempSync(join(tmpdir(), 'catalogue-'));
const tarball = execFileSync('npm', ['pack', '--silent', '@earendil-works/pi-ai@latest'], {
  cwd: folder,
  encoding: 'utf8',
}).trim();
execFileSync('tar', ['xzf', tarball], { cwd: folder });

const sources = { ...Object.fromEntries(PROVIDERS.map((name) => [name, [name]])), ...FURTHER };
for (const [provider, [source, wanted = /./]] of Object.entries(sources)) {
  const byApi = JSON.parse(readFileSync(join(folder, `package/dist/providers/data/${source}.json`), 'utf8'));
  const models = Object.values(byApi)
    .flatMap(Object.values)
    .filter((model) => model.type === 'chat' && wanted.test(model.id));
  const rows = models.map((model) => {
    const entry = row(model);
    if (model.id.endsWith(':free')) entry.price = { input: 0, output: 0 };
    return `  ${JSON.stringify(model.id)}: ${JSON.stringify(entry)}`;
  });
  writeFileSync(new URL(`../src/providers/catalogue/${provider}.json`, import.meta.url), `{\n${rows.join(',\n')}\n}\n`);
}
rmSync(folder, { recursive: true });
