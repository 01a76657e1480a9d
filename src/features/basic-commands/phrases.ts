import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'slash.help': {
    en: 'List the commands',
    zh: '列出命令',
    ja: 'コマンドを一覧表示',
    pt: 'Listar os comandos',
  },
  'slash.reload': {
    en: 'Reread settings, instructions and extensions',
    zh: '重新读取设置、指令和扩展',
    ja: '設定、指示、拡張を読み直す',
    pt: 'Reler configurações, instruções e extensões',
  },
  'slash.reloaded': {
    en: 'Reloaded settings, instructions and extensions.',
    zh: '已重新读取设置、指令和扩展。',
    ja: '設定、指示、拡張を読み直しました。',
    pt: 'Configurações, instruções e extensões recarregadas.',
  },
  'slash.clear': {
    en: 'Start a new conversation',
    zh: '开始新对话',
    ja: '新しい会話を始める',
    pt: 'Começar uma nova conversa',
  },
  'slash.cleared': {
    en: 'New conversation. /resume returns to an earlier one.',
    zh: '新对话。可用 /resume 回到之前的对话。',
    ja: '新しい会話です。/resume で以前の会話に戻れます。',
    pt: 'Nova conversa. /resume volta a uma anterior.',
  },
  'slash.quit': {
    en: 'Leave weft',
    zh: '退出 weft',
    ja: 'weft を終了',
    pt: 'Sair do weft',
  },
  'slash.keys': {
    en: 'Attach a file|Run a command yourself|Add a line|Interrupt|Rewind, and edit that message|Paste an image|Send the running command to the background|Cycle the mode|Pick the model|Search earlier input|Write in your editor|Unfold results and reasoning|Quit',
    zh: '附加文件|自己运行命令|换行|中断|回退并编辑那条消息|粘贴图片|将运行中的命令转到后台|切换模式|选择模型|搜索输入历史|在编辑器中编写|展开结果和推理|退出',
    ja: 'ファイルを添付|自分でコマンドを実行|改行|中断|巻き戻してそのメッセージを編集|画像を貼り付け|実行中のコマンドをバックグラウンドへ|モードを切り替える|モデルを選ぶ|入力履歴を検索|エディターで書く|結果と推論を展開|終了',
    pt: 'Anexar um arquivo|Executar você mesmo um comando|Nova linha|Interromper|Voltar atrás e editar aquela mensagem|Colar uma imagem|Mandar o comando em execução para o segundo plano|Alternar o modo|Escolher o modelo|Buscar entradas anteriores|Escrever no seu editor|Expandir resultados e raciocínio|Sair',
  },
}));
