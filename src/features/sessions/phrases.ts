import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
  'help.sessions': {
    en: 'Manage stored sessions',
    zh: '管理已保存的会话',
    ja: '保存済みセッションを管理',
    pt: 'Gerencia as sessões salvas',
  },
  'session.noOther': {
    en: 'This project has no other session.',
    zh: '此项目没有其他会话。',
    ja: 'このプロジェクトに他のセッションはありません。',
    pt: 'Este projeto não tem outra sessão.',
  },
  'session.live': {
    en: 'Session {id} is open in another weft, so this one continues in a fork: {fork}.',
    zh: '会话 {id} 正在另一个 weft 中使用，因此这里在分支 {fork} 中继续。',
    ja: 'セッション {id} は別の weft が使用中のため、フォーク {fork} で続けます。',
    pt: 'A sessão {id} está aberta em outro weft, então este continua em uma cópia: {fork}.',
  },
  'session.damaged': {
    en: 'Damaged lines in the session file were passed over: {count}.',
    zh: '已跳过会话文件中损坏的行：{count} 行。',
    ja: 'セッションファイルの破損した行を読み飛ばしました: {count} 行。',
    pt: 'Linhas danificadas do arquivo da sessão foram ignoradas: {count}.',
  },
  'session.otherModel': {
    en: 'This session used {model}, which is not set up now ({detail}). The current model takes over.',
    zh: '此会话使用的 {model} 目前未配置（{detail}）。改用当前模型。',
    ja: 'このセッションで使っていた {model} は現在設定されていません（{detail}）。現在のモデルで続けます。',
    pt: 'Esta sessão usava {model}, que não está configurado agora ({detail}). O modelo atual assume.',
  },
  'session.resumed': {
    en: 'Resumed session {id}.',
    zh: '已恢复会话 {id}。',
    ja: 'セッション {id} を再開しました。',
    pt: 'Sessão {id} retomada.',
  },
  'session.pick': {
    en: 'Resume a session',
    zh: '恢复会话',
    ja: 'セッションを再開',
    pt: 'Retomar uma sessão',
  },
  'session.empty': {
    en: 'This session has no messages yet. Send one first.',
    zh: '此会话还没有消息。请先发送一条。',
    ja: 'このセッションにはまだメッセージがありません。先に送信してください。',
    pt: 'Esta sessão ainda não tem mensagens. Envie uma primeiro.',
  },
  'session.forked': {
    en: 'Now in the fork {fork}. Return to the original with /resume {id}.',
    zh: '现在位于分支 {fork}。用 /resume {id} 返回原会话。',
    ja: 'フォーク {fork} に移りました。元のセッションへは /resume {id} で戻れます。',
    pt: 'Agora na cópia {fork}. Volte à original com /resume {id}.',
  },
  'session.deleted': {
    en: 'Deleted session {id}.',
    zh: '已删除会话 {id}。',
    ja: 'セッション {id} を削除しました。',
    pt: 'Sessão {id} excluída.',
  },
  'session.whichToDelete': {
    en: 'Name the session: weft sessions delete ID. See weft sessions list.',
    zh: '请指定会话：weft sessions delete ID。参见 weft sessions list。',
    ja: 'セッションを指定してください: weft sessions delete ID（一覧は weft sessions list）。',
    pt: 'Indique a sessão: weft sessions delete ID. Veja weft sessions list.',
  },
  'session.resumeCommand': {
    en: 'Switch to a stored session',
    zh: '切换到已保存的会话',
    ja: '保存済みのセッションに切り替える',
    pt: 'Mudar para uma sessão salva',
  },
  'session.forkCommand': {
    en: 'Continue in a copy of this session',
    zh: '在此会话的副本中继续',
    ja: 'このセッションのコピーで続ける',
    pt: 'Continuar em uma cópia desta sessão',
  },
  'export.command': {
    en: 'Save the conversation as Markdown',
    zh: '将对话保存为 Markdown',
    ja: '会話を Markdown で保存する',
    pt: 'Salvar a conversa em Markdown',
  },
  'export.title': {
    en: 'weft session {id}',
    zh: 'weft 会话 {id}',
    ja: 'weft セッション {id}',
    pt: 'Sessão {id} do weft',
  },
  'export.user': {
    en: 'User',
    zh: '用户',
    ja: 'ユーザー',
    pt: 'Usuário',
  },
  'export.result': {
    en: 'Result of {tool}',
    zh: '{tool} 的结果',
    ja: '{tool} の結果',
    pt: 'Resultado de {tool}',
  },
  'export.failure': {
    en: '{tool} failed',
    zh: '{tool} 失败',
    ja: '{tool} は失敗しました',
    pt: '{tool} falhou',
  },
  'export.done': {
    en: 'Exported to {path}.',
    zh: '已导出到 {path}。',
    ja: '{path} に書き出しました。',
    pt: 'Exportado para {path}.',
  },
  'export.exists': {
    en: '{path} already exists. Give another file name.',
    zh: '{path} 已存在。请换一个文件名。',
    ja: '{path} はすでに存在します。別のファイル名を指定してください。',
    pt: '{path} já existe. Informe outro nome de arquivo.',
  },
  'export.unwritable': {
    en: 'Cannot write {path}: {detail}. Free some space, or give another file name.',
    zh: '无法写入 {path}：{detail}。请释放空间，或换一个文件名。',
    ja: '{path} に書き込めません: {detail}。空き容量を確保するか、別のファイル名を指定してください。',
    pt: 'Não foi possível gravar {path}: {detail}. Libere espaço ou informe outro nome de arquivo.',
  },
  'session.renameCommand': {
    en: 'Name this session, to resume it by that name',
    zh: '为此会话命名，以便按名称恢复',
    ja: 'このセッションに名前を付け、その名前で再開できるようにする',
    pt: 'Dar um nome a esta sessão, para retomá-la por ele',
  },
  'session.renamed': {
    en: 'This session is now called {name}.',
    zh: '此会话已命名为 {name}。',
    ja: 'このセッションの名前は {name} になりました。',
    pt: 'Esta sessão agora se chama {name}.',
  },
  'session.nameQuestion': {
    en: 'A name for this session',
    zh: '此会话的名称',
    ja: 'このセッションの名前',
    pt: 'Um nome para esta sessão',
  },
  'session.unsaved': {
    en: 'A session that is not saved cannot have a name. Leave out --no-session.',
    zh: '不保存的会话无法命名。请去掉 --no-session。',
    ja: '保存しないセッションには名前を付けられません。--no-session を外してください。',
    pt: 'Uma sessão que não é salva não pode ter nome. Retire --no-session.',
  },
  'session.nameHeading': {
    en: 'Session name',
    zh: '会话名称',
    ja: 'セッション名',
    pt: 'Nome da sessão',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
