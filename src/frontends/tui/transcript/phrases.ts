import { phraseMaker } from '../../../i18n/index.ts';
import { shared } from '../../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'approval.cut': {
    en: 'Too long to show at once. Lines not shown: {count}. Ctrl+O shows them.',
    zh: '内容过长，还有 {count} 行未显示。按 Ctrl+O 显示。',
    ja: '長すぎるため {count} 行が未表示です。Ctrl+O で表示します。',
    pt: 'Longo demais para exibir de uma vez. Linhas ocultas: {count}. Ctrl+O as mostra.',
  },
  'diff.noNewline': {
    en: 'no line break at the end of the file',
    zh: '文件末尾没有换行符',
    ja: 'ファイル末尾に改行なし',
    pt: 'sem quebra de linha no fim do arquivo',
  },
  'fold.more': {
    en: '… {count} more · Ctrl+O',
    zh: '… 另有 {count} 行 · Ctrl+O',
    ja: '… ほか {count} 行 · Ctrl+O',
    pt: '… mais {count} · Ctrl+O',
  },
  'fold.off': {
    en: 'Results and reasoning show in full. Ctrl+O folds them again.',
    zh: '结果和推理将完整显示。按 Ctrl+O 恢复折叠。',
    ja: '結果と推論をすべて表示します。Ctrl+O で折りたたみに戻ります。',
    pt: 'Resultados e raciocínio aparecem por inteiro. Ctrl+O volta a recolhê-los.',
  },
  'fold.on': {
    en: 'Results and reasoning are folded from here on.',
    zh: '之后的结果和推理将被折叠。',
    ja: '以降の結果と推論は折りたたみます。',
    pt: 'Resultados e raciocínio ficam recolhidos daqui em diante.',
  },
  'transcript.reasoning': {
    en: 'Reasoning',
    zh: '推理',
    ja: '推論',
    pt: 'Raciocínio',
  },
  'transcript.restarted': {
    en: 'The unfinished reply above is discarded.',
    zh: '上面未完成的回复已作废。',
    ja: '上の未完了の応答は破棄されました。',
    pt: 'A resposta incompleta acima foi descartada.',
  },
  'transcript.compacted': {
    en: 'Context compacted from {before} to {after} tokens.',
    zh: '上下文已从 {before} 压缩到 {after} 个 token。',
    ja: 'コンテキストを {before} から {after} トークンに圧縮しました。',
    pt: 'Contexto compactado de {before} para {after} tokens.',
  },
  'transcript.interrupted': {
    en: 'Interrupted.',
    zh: '已中断。',
    ja: '中断しました。',
    pt: 'Interrompido.',
  },
  'transcript.failed': {
    en: 'failed',
    zh: '失败',
    ja: '失敗',
    pt: 'falhou',
  },
  'transcript.earlier': {
    en: 'The conversation so far',
    zh: '此前的对话',
    ja: 'これまでの会話',
    pt: 'A conversa até aqui',
  },
  'transcript.skipped': {
    en: 'Earlier messages not shown: {count}',
    zh: '未显示更早的 {count} 条消息',
    ja: '以前のメッセージ {count} 件は省略',
    pt: 'Mensagens anteriores não exibidas: {count}',
  },
  'transcript.summarised': {
    en: 'Earlier messages were summarised. /export saves them in full.',
    zh: '更早的消息已被总结。/export 可保存完整内容。',
    ja: '以前のメッセージは要約されています。/export で全文を保存できます。',
    pt: 'As mensagens anteriores foram resumidas. /export as salva por inteiro.',
  },
  'transcript.moreFiles': {
    en: '… and {count} more files',
    zh: '… 另有 {count} 个文件',
    ja: '… ほか {count} ファイル',
    pt: '… e mais {count} arquivos',
  },
  'transcript.oneFile': {
    en: '1 file',
    zh: '1 个文件',
    ja: '1 ファイル',
    pt: '1 arquivo',
  },
  'transcript.files': {
    en: '{count} files',
    zh: '{count} 个文件',
    ja: '{count} ファイル',
    pt: '{count} arquivos',
  },
}));
