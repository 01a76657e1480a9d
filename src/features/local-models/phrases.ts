import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'local.noTools': {
    en: '{model} cannot use tools, so it can chat but cannot read or edit files or run commands. Choose a model with tool support (llama.cpp needs --jinja).',
    zh: '{model} 不支持工具，因此只能对话，无法读取或编辑文件，也无法运行命令。请选择支持工具的模型（llama.cpp 需要 --jinja）。',
    ja: '{model} はツールを使えないため、会話はできますが、ファイルの読み書きやコマンドの実行はできません。ツール対応のモデルを選んでください（llama.cpp には --jinja が必要です）。',
    pt: '{model} não usa ferramentas, então conversa, mas não lê nem edita arquivos nem executa comandos. Escolha um modelo com suporte a ferramentas (o llama.cpp precisa de --jinja).',
  },
  'local.truncated': {
    en: 'Ollama evaluated only {evaluated} of about {sent} tokens sent, so the prompt was probably truncated. Update Ollama, or give its real context window with --context.',
    zh: 'Ollama 只处理了所发送的约 {sent} 个 token 中的 {evaluated} 个，提示可能已被截断。请升级 Ollama，或用 --context 指定其实际的上下文窗口。',
    ja: '送信した約 {sent} トークンのうち Ollama が処理したのは {evaluated} だけで、プロンプトが切り詰められたようです。Ollama を更新するか、--context で実際のウィンドウを指定してください。',
    pt: 'O Ollama avaliou só {evaluated} de cerca de {sent} tokens enviados, então o prompt provavelmente foi truncado. Atualize o Ollama ou informe a janela de contexto real com --context.',
  },
  'local.smallerWindow': {
    en: 'Ollama has too little memory for that window; trying {window} tokens. Set providers.ollama.contextWindow to start there.',
    zh: 'Ollama 的内存不足以使用该窗口；正在改用 {window} token。设置 providers.ollama.contextWindow 可直接使用该值。',
    ja: 'Ollama のメモリがそのウィンドウには足りないため、{window} トークンで試します。最初からその値にするには providers.ollama.contextWindow を設定してください。',
    pt: 'O Ollama não tem memória para essa janela; tentando {window} tokens. Defina providers.ollama.contextWindow para começar assim.',
  },
}));
