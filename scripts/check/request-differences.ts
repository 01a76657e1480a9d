// Why weft's requests differ from pi's. `compare-requests.ts` reads this.

export const NAMES_IN_PI: Record<string, string> = {
  chatgpt: 'openai',
  moonshot: 'moonshotai',
  'moonshot-cn': 'moonshotai-cn',
  'zai-cn': 'zai-coding-cn',
  qwen: 'qwen-token-plan',
  'qwen-cn': 'qwen-token-plan-cn',
  vercel: 'vercel-ai-gateway',
};

export const NOT_COMPARED: Record<string, string> = {
  bedrock: "pi speaks Converse, and weft the Messages API, whose body is compared under 'anthropic'.",
  vertex: "pi needs Google's credentials to build a request. The body is the one compared under 'google'.",
};

/** Each pattern is matched against `PROVIDER FIELD: WEFT'S VALUE / PI'S VALUE`, where `none` stands for no value. */
export const EXPLANATIONS: [RegExp, string][] = [
  [
    /^\S+ (max_(completion_|output_)?tokens|generationConfig.maxOutputTokens): \d+ \/ \d+$/,
    "weft asks for at most a quarter of the window, since services take the limit off the room for the prompt. pi asks for the model's maximum.",
  ],
  [
    /^(groq|qwen|qwen-cn|cerebras|fireworks|huggingface) max_(tokens: \d+ \/ none|completion_tokens: none)/,
    'weft uses the older name of the output limit, and changes to the newer one if a server refuses it.',
  ],
  [
    /^openrouter (messages|system|tools|thinking|reasoning|output_config|stream_options)\./,
    "pi speaks Messages to OpenRouter's Claude models. weft speaks Chat Completions to all of its models, with cache marks.",
  ],
  [
    /^(anthropic (messages\.1\.|output_config.effort)|openai (input\.3\.|reasoning.effort))/,
    'pi sends the effort as a message, so that changing it keeps the cache. weft sends it as a parameter.',
  ],
  [
    /^(anthropic (tools\.1\.|thread\.)|(openai|chatgpt) (tools\.0\.|input\.0\.(tools|type)))/,
    "pi uses threads, deferred tools and `additional_tools`. weft's list of tools is fixed for a session, and in a namespace for ChatGPT.",
  ],
  [
    /^(openai|chatgpt|azure|xai) (instructions|input\.[012]\.(role|content))/,
    'weft puts the system prompt in `instructions` and plain text in a string. pi uses a developer message and a list of parts.',
  ],
  [/ tools\.0\.cache_control\.type: none/, "weft's mark on the system prompt also covers the tools before it."],
  [/ tools\.0\.eager_input_streaming: none/, 'weft asks only Anthropic itself to stream arguments early.'],
  [/ (tools\.0\.function\.strict|store): none \/ false$/, 'False is the default in Chat Completions.'],
  [/^xai tools\.0\.strict: false/, 'In Responses, leaving `strict` out can make optional parameters required.'],
  [
    /^google (systemInstruction.role|generationConfig.thinkingConfig.thinkingLevel)/,
    "Google's client adds a role and writes levels in capitals. Its REST examples do neither.",
  ],
  [
    /^minimax(-cn)? thinking\.(budget_tokens|display)/,
    'Each turns a level into a budget of its own, and weft sends `display` only with adaptive thinking.',
  ],
  [
    /^vercel thinking\.block_binding/,
    'weft sends the binding control to every Claude, and drops it if a gateway refuses it.',
  ],
];
