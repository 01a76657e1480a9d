import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'context.command': {
    en: 'Show what fills the window, or set its size',
    zh: '查看上下文窗口的占用，或设置其大小',
    ja: 'コンテキストの内訳を表示、またはサイズを設定する',
    pt: 'Mostrar o que ocupa a janela ou definir seu tamanho',
  },
  'context.compactCommand': {
    en: 'Summarise all but the last n messages',
    zh: '总结除最近 n 条以外的消息',
    ja: '直近 n 件以外のメッセージを要約する',
    pt: 'Resumir tudo, menos as últimas n mensagens',
  },
  'context.used': {
    en: '{model}: {used} of {window} tokens ({share})',
    zh: '{model}：已用 {used} / {window} token（{share}）',
    ja: '{model}: {used} / {window} トークン（{share}）',
    pt: '{model}: {used} de {window} tokens ({share})',
  },
  'context.system': {
    en: 'System prompt and instructions',
    zh: '系统提示和指令',
    ja: 'システムプロンプトと指示',
    pt: 'Prompt do sistema e instruções',
  },
  'context.tools': {
    en: 'Tool definitions',
    zh: '工具定义',
    ja: 'ツール定義',
    pt: 'Definições de ferramentas',
  },
  'context.messages': {
    en: 'Messages',
    zh: '消息',
    ja: 'メッセージ',
    pt: 'Mensagens',
  },
  'context.results': {
    en: 'Tool results',
    zh: '工具结果',
    ja: 'ツールの結果',
    pt: 'Resultados de ferramentas',
  },
  'context.free': {
    en: 'Free',
    zh: '剩余',
    ja: '空き',
    pt: 'Livre',
  },
  'context.threshold': {
    en: 'Compaction starts at {tokens} tokens.',
    zh: '达到 {tokens} token 时开始压缩。',
    ja: '{tokens} トークンで圧縮を開始します。',
    pt: 'A compactação começa em {tokens} tokens.',
  },
  'context.summarising': {
    en: 'Summarising the conversation to make room…',
    zh: '正在总结对话以腾出空间…',
    ja: '空きを作るため会話を要約しています…',
    pt: 'Resumindo a conversa para liberar espaço…',
  },
  'context.emptySummary': {
    en: 'The model wrote none.',
    zh: '模型没有给出总结。',
    ja: 'モデルが要約を返しませんでした。',
    pt: 'O modelo não escreveu nenhum.',
  },
  'context.trimmed': {
    en: 'The summary failed, so the conversation was trimmed to its first and latest messages. The session file keeps all of it. {detail}',
    zh: '总结失败，因此对话已裁剪为第一条和最近的消息。完整内容仍在会话文件中。{detail}',
    ja: '要約に失敗したため、会話を最初と直近のメッセージに切り詰めました。全体はセッションファイルに残っています。{detail}',
    pt: 'O resumo falhou, então a conversa foi reduzida à primeira e às últimas mensagens. O arquivo da sessão guarda tudo. {detail}',
  },
  'context.nothing': {
    en: 'Nothing to compact before the last {keep} messages. /compact 0 summarises everything.',
    zh: '最近 {keep} 条消息之前没有可压缩的内容。/compact 0 会总结全部。',
    ja: '直近 {keep} 件より前に圧縮するものはありません。/compact 0 ですべてを要約します。',
    pt: 'Nada a compactar antes das últimas {keep} mensagens. /compact 0 resume tudo.',
  },
  'context.cancelled': {
    en: 'Compaction was interrupted; the conversation is unchanged.',
    zh: '压缩已中断，对话未改变。',
    ja: '圧縮を中断しました。会話は変更されていません。',
    pt: 'A compactação foi interrompida; a conversa não mudou.',
  },
  'context.stuck': {
    en: 'Stopped: after two compactions in a row the context still holds {tokens} tokens, over the threshold of {threshold}. Raise the window with --context or /context, choose a larger model, or start a new session.',
    zh: '已停止：连续两次压缩后上下文仍有 {tokens} token，超过阈值 {threshold}。请用 --context 或 /context 增大窗口、选择更大的模型，或开始新会话。',
    ja: '停止しました: 2 回続けて圧縮してもコンテキストが {tokens} トークンあり、しきい値 {threshold} を超えています。--context か /context で広げるか、より大きなモデルを選ぶか、新しいセッションを始めてください。',
    pt: 'Parado: após duas compactações seguidas, o contexto ainda tem {tokens} tokens, acima do limite de {threshold}. Aumente a janela com --context ou /context, escolha um modelo maior ou inicie outra sessão.',
  },
  'context.tooLarge': {
    en: 'The message is too large: about {tokens} tokens, where the context window of {window} has room for {room}. It was left out. Put the text in a file and name the file, or raise the window with --context or /context.',
    zh: '消息过大：约 {tokens} token，而 {window} 的上下文窗口只能容纳 {room}。该消息已略去。请把内容存为文件并给出文件名，或用 --context 或 /context 增大窗口。',
    ja: 'メッセージが大きすぎます: 約 {tokens} トークンですが、{window} のコンテキストには {room} しか入りません。このメッセージは除外しました。ファイルに保存してその名前を伝えるか、--context か /context で広げてください。',
    pt: 'A mensagem é grande demais: cerca de {tokens} tokens, e a janela de contexto de {window} comporta {room}. Ela foi deixada de fora. Ponha o texto em um arquivo e cite o arquivo, ou aumente a janela com --context ou /context.',
  },
  'context.tinyWindow': {
    en: 'A context window of {window} tokens is too small: the prompt, instructions and tools need about {tokens}. Raise it with --context or /context, or shorten the instruction files.',
    zh: '{window} token 的上下文窗口太小：提示、指令和工具约需 {tokens}。请用 --context 或 /context 增大，或缩短指令文件。',
    ja: '{window} トークンのコンテキストは小さすぎます: プロンプト、指示、ツールに約 {tokens} 必要です。--context か /context で広げるか、指示ファイルを短くしてください。',
    pt: 'Uma janela de contexto de {window} tokens é pequena demais: prompt, instruções e ferramentas precisam de cerca de {tokens}. Aumente-a com --context ou /context, ou encurte os arquivos de instruções.',
  },
}));
