import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
  'cli.unknownFlag': {
    en: 'Unknown option {flag}. `weft --help` lists the options; put -- before a task that starts with a dash.',
    zh: '未知选项 {flag}。`weft --help` 可列出所有选项；任务以短横线开头时请在前面加 --。',
    ja: '不明なオプション {flag} です。`weft --help` で一覧を表示できます。ダッシュで始まるタスクの前には -- を置いてください。',
    pt: 'Opção desconhecida {flag}. `weft --help` lista as opções; ponha -- antes de uma tarefa que comece com hífen.',
  },
  'cli.extraValue': {
    en: '{flag} takes no value. See `weft --help`.',
    zh: '{flag} 不接受值。请参阅 `weft --help`。',
    ja: '{flag} は値を取りません。`weft --help` を参照してください。',
    pt: '{flag} não aceita valor. Veja `weft --help`.',
  },
  'cli.noTask': {
    en: 'There is no task. Give one with weft -p "task", or pipe it in.',
    zh: '没有任务。请用 weft -p "任务" 提供，或通过管道传入。',
    ja: 'タスクがありません。weft -p "タスク" で指定するか、パイプで渡してください。',
    pt: 'Não há tarefa. Informe-a com weft -p "tarefa" ou envie-a por um pipe.',
  },
  'cli.noTerminal': {
    en: 'An interactive session needs a terminal. In scripts, use weft -p "task".',
    zh: '交互式会话需要终端。在脚本中请使用 weft -p "任务"。',
    ja: '対話セッションには端末が必要です。スクリプトでは weft -p "タスク" を使ってください。',
    pt: 'Uma sessão interativa precisa de um terminal. Em scripts, use weft -p "tarefa".',
  },
  'cli.silentStdin': {
    en: 'Waiting for input on stdin. Add --no-stdin to skip it.',
    zh: '正在等待 stdin 的输入。加上 --no-stdin 可跳过。',
    ja: 'stdin からの入力を待っています。--no-stdin を付けると省略できます。',
    pt: 'Aguardando dados em stdin. Acrescente --no-stdin para ignorá-los.',
  },
  'cli.badStdin': {
    en: 'The piped input is binary or larger than {limit}. Save it to a file, and name that file in the task.',
    zh: '管道输入是二进制数据或超过 {limit}。请将其保存为文件，并在任务中写明该文件。',
    ja: 'パイプ入力がバイナリか、{limit} を超えています。ファイルに保存し、タスクでそのファイルを指定してください。',
    pt: 'A entrada é binária ou maior que {limit}. Salve-a em um arquivo e cite esse arquivo na tarefa.',
  },
  'cli.outputFailed': {
    en: 'The output could not be written: {detail}. Free some space, or send it elsewhere.',
    zh: '无法写入输出：{detail}。请释放空间，或输出到别处。',
    ja: '出力を書き込めません: {detail}。空き容量を確保するか、別の場所に出力してください。',
    pt: 'Não foi possível gravar a saída: {detail}. Libere espaço ou envie-a para outro lugar.',
  },
  'cli.interrupted': {
    en: 'Interrupted. Continue with weft -c.',
    zh: '已中断。可用 weft -c 继续。',
    ja: '中断しました。weft -c で続行できます。',
    pt: 'Interrompido. Continue com weft -c.',
  },
  'help.title': {
    en: 'weft: a coding agent for the terminal, on any model',
    zh: 'weft：适用于任何模型的终端编程智能体',
    ja: 'weft: あらゆるモデルで動く、端末用コーディングエージェント',
    pt: 'weft: um agente de programação para o terminal, com qualquer modelo',
  },
  'help.usage': {
    en: 'Usage:',
    zh: '用法：',
    ja: '使い方:',
    pt: 'Uso:',
  },
  'help.options': {
    en: 'Options:',
    zh: '选项：',
    ja: 'オプション:',
    pt: 'Opções:',
  },
  'help.exitCodes': {
    en: 'Exit codes: 0 done, 1 failure, 2 usage, 3 limit, 4 call refused, 130 interrupted',
    zh: '退出码：0 完成，1 失败，2 用法错误，3 达到上限，4 调用被拒，130 已中断',
    ja: '終了コード: 0 完了、1 失敗、2 使い方の誤り、3 上限、4 呼び出し拒否、130 中断',
    pt: 'Códigos de saída: 0 concluído, 1 falha, 2 uso, 3 limite, 4 chamada recusada, 130 interrompido',
  },
  'help.interactive': {
    en: 'Start a session in this folder',
    zh: '在当前目录开始会话',
    ja: 'このフォルダーでセッションを開始',
    pt: 'Inicia uma sessão nesta pasta',
  },
  'help.print': {
    en: 'Run one task and print the answer',
    zh: '执行一个任务并输出回答',
    ja: 'タスクを 1 つ実行して回答を出力',
    pt: 'Executa uma tarefa e imprime a resposta',
  },
  'help.continue': {
    en: 'Continue the latest session; pick one',
    zh: '继续最近的会话；选择会话',
    ja: '直近のセッションを続行、または選択',
    pt: 'Continua a última sessão; escolhe uma',
  },
  'help.acp': {
    en: 'Serve an editor over ACP',
    zh: '通过 ACP 为编辑器提供服务',
    ja: 'ACP でエディターに接続',
    pt: 'Atende um editor por ACP',
  },
  'help.completion': {
    en: 'Print a shell completion script',
    zh: '输出 shell 补全脚本',
    ja: 'シェル補完スクリプトを出力',
    pt: 'Imprime um script de autocompletar',
  },
  'help.model': {
    en: 'The model to use',
    zh: '要使用的模型',
    ja: '使用するモデル',
    pt: 'O modelo a usar',
  },
  'help.endpoint': {
    en: 'A server of your own, and its key',
    zh: '自定义服务器及其密钥',
    ja: '独自のサーバーとそのキー',
    pt: 'Um servidor próprio e sua chave',
  },
  'help.window': {
    en: 'The window and the output limit',
    zh: '上下文窗口和输出上限',
    ja: 'ウィンドウと出力上限',
    pt: 'A janela e o limite de saída',
  },
  'help.thinking': {
    en: 'How hard the model thinks: off, low, medium, high, xhigh, max',
    zh: '模型的思考强度: off, low, medium, high, xhigh, max',
    ja: 'モデルの思考の深さ: off, low, medium, high, xhigh, max',
    pt: 'O quanto o modelo raciocina: off, low, medium, high, xhigh, max',
  },
  'help.mode': {
    en: 'What runs without asking',
    zh: '哪些操作无需询问',
    ja: '確認なしで実行する範囲',
    pt: 'O que é executado sem perguntar',
  },
  'help.rules': {
    en: 'Such as "shell(npm test *)"',
    zh: '例如 "shell(npm test *)"',
    ja: '例: "shell(npm test *)"',
    pt: 'Por exemplo, "shell(npm test *)"',
  },
  'help.addDir': {
    en: 'Treat a folder as part of the project',
    zh: '将某个目录视为项目的一部分',
    ja: 'フォルダーをプロジェクトに含める',
    pt: 'Trata uma pasta como parte do projeto',
  },
  'help.trustOnce': {
    en: 'Trust this project for one run',
    zh: '仅本次运行信任此项目',
    ja: '今回だけこのプロジェクトを信頼',
    pt: 'Confia no projeto nesta execução',
  },
  'help.limits': {
    en: 'Stop at a limit',
    zh: '达到上限时停止',
    ja: '上限に達したら停止',
    pt: 'Para ao atingir um limite',
  },
  'help.lang': {
    en: "The language of weft's own messages",
    zh: 'weft 界面使用的语言',
    ja: 'weft のメッセージの言語',
    pt: 'O idioma das mensagens do weft',
  },
  'help.json': {
    en: 'Print one JSON event per line',
    zh: '每行输出一个 JSON 事件',
    ja: '1 行に 1 つの JSON イベントを出力',
    pt: 'Imprime um evento JSON por linha',
  },
  'help.noStdin': {
    en: 'Ignore piped input',
    zh: '忽略管道输入',
    ja: 'パイプ入力を無視',
    pt: 'Ignora a entrada por pipe',
  },
  'help.help': {
    en: 'Show this help; show the version',
    zh: '显示帮助；显示版本',
    ja: 'このヘルプ、バージョンを表示',
    pt: 'Mostra esta ajuda; mostra a versão',
  },
  'wizard.noMatch': {
    en: 'Nothing matches. Give a number or a name from the list.',
    zh: '没有匹配项。请输入列表中的编号或名称。',
    ja: '該当するものがありません。一覧の番号か名前を入力してください。',
    pt: 'Nada corresponde. Informe um número ou um nome da lista.',
  },
  'help.fallback': {
    en: 'Who takes over when the model is down; repeatable',
    zh: '模型不可用时由谁接手；可重复',
    ja: 'モデルが停止したときの引き継ぎ先（複数指定可）',
    pt: 'Quem assume quando o modelo cai; repetível',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
