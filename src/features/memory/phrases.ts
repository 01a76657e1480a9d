import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'help.memory': {
    en: 'Manage memories',
    zh: '管理记忆',
    ja: 'メモリを管理',
    pt: 'Gerencia as memórias',
  },
  'memory.saved': {
    en: 'Remembered ({scope}/{name}): {text}',
    zh: '已记住（{scope}/{name}）：{text}',
    ja: '記憶しました（{scope}/{name}）: {text}',
    pt: 'Memorizado ({scope}/{name}): {text}',
  },
  'memory.deleted': {
    en: 'Forgot {name}: {text}',
    zh: '已删除记忆 {name}：{text}',
    ja: '{name} を削除しました: {text}',
    pt: 'Esquecido {name}: {text}',
  },
  'memory.none': {
    en: 'No memories.',
    zh: '没有记忆。',
    ja: 'メモリはありません。',
    pt: 'Nenhuma memória.',
  },
  'memory.usage': {
    en: 'Use: memory list, memory add TEXT, memory search WORDS or memory delete NAME.',
    zh: '用法：memory list、memory add 文本、memory search 关键词 或 memory delete 名称。',
    ja: '使い方: memory list、memory add テキスト、memory search 語句、memory delete 名前',
    pt: 'Uso: memory list, memory add TEXTO, memory search PALAVRAS ou memory delete NOME.',
  },
  'memory.notOne': {
    en: '"{name}" matches {count} memories. Give one name from `memory list`.',
    zh: '“{name}”匹配到 {count} 条记忆。请给出 `memory list` 中的一个名称。',
    ja: '「{name}」に一致するメモリは {count} 件です。`memory list` の名前を 1 つ指定してください。',
    pt: '"{name}" corresponde a {count} memórias. Informe um nome de `memory list`.',
  },
  'memory.badLength': {
    en: 'A memory takes 1 to {limit} characters of text. Put anything longer in a file, and remember its path.',
    zh: '一条记忆应为 1 到 {limit} 个字符。更长的内容请写入文件，并记住其路径。',
    ja: 'メモリは 1〜{limit} 文字です。長い内容はファイルに書き、そのパスを記憶してください。',
    pt: 'Uma memória tem de 1 a {limit} caracteres. Ponha textos maiores em um arquivo e memorize o caminho.',
  },
  'memory.secret': {
    en: 'That text holds a secret, so it was not saved. Name the variable instead of its value.',
    zh: '该文本包含机密，因此未保存。请写变量名而不是它的值。',
    ja: '秘密の値が含まれるため保存しませんでした。値ではなく変数名を書いてください。',
    pt: 'O texto contém um segredo e não foi salvo. Cite a variável em vez do valor.',
  },
  'memory.reachesOthers': {
    en: 'This memory reaches all your projects.',
    zh: '这条记忆会作用于你的所有项目。',
    ja: 'このメモリはすべてのプロジェクトに影響します。',
    pt: 'Esta memória vale para todos os seus projetos.',
  },
  'memory.skipped': {
    en: 'Skipped {path}: it leads to a secret file or out of the project.',
    zh: '已跳过 {path}：它指向机密文件或项目之外。',
    ja: '{path} をスキップしました。秘密のファイルかプロジェクト外を指しています。',
    pt: '{path} foi ignorado: leva a um arquivo secreto ou para fora do projeto.',
  },
  'memory.indexCut': {
    en: 'Only the first {limit} characters of MEMORY.md were loaded. Shorten it, or move notes to files of their own.',
    zh: '只加载了 MEMORY.md 的前 {limit} 个字符。请精简它，或把笔记移到单独的文件中。',
    ja: 'MEMORY.md は先頭の {limit} 文字だけを読み込みました。短くするか、メモを個別のファイルに移してください。',
    pt: 'Só os primeiros {limit} caracteres de MEMORY.md foram carregados. Encurte-o ou mova as notas para arquivos próprios.',
  },
  'memory.unreadable': {
    en: 'Memories were left out: {detail}',
    zh: '未能加载记忆：{detail}',
    ja: 'メモリを読み込めませんでした: {detail}',
    pt: 'As memórias ficaram de fora: {detail}',
  },
  'memory.unwritable': {
    en: 'The memory cannot be saved in {path}: {detail}. Free some space, or make the folder writable.',
    zh: '无法将记忆保存到 {path}：{detail}。请释放空间，或让该目录可写。',
    ja: 'メモリを {path} に保存できません: {detail}。空き容量を確保するか、フォルダーを書き込み可能にしてください。',
    pt: 'Não foi possível salvar a memória em {path}: {detail}. Libere espaço ou torne a pasta gravável.',
  },
  'memory.heading': {
    en: 'Memories',
    zh: '记忆',
    ja: 'メモリー',
    pt: 'Memórias',
  },
}));
