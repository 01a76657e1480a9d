import { type Catalogue, phraseMaker } from '../../../i18n/index.ts';

export const messages = {
  'approval.run': {
    en: 'Run this command?',
    zh: '运行此命令？',
    ja: 'このコマンドを実行しますか？',
    pt: 'Executar este comando?',
  },
  'approval.call': {
    en: 'Allow {tool}?',
    zh: '允许 {tool}？',
    ja: '{tool} を許可しますか？',
    pt: 'Permitir {tool}?',
  },
  'approval.create': {
    en: 'Create {path}?',
    zh: '创建 {path}？',
    ja: '{path} を作成しますか？',
    pt: 'Criar {path}?',
  },
  'approval.change': {
    en: 'Change {path}?',
    zh: '修改 {path}？',
    ja: '{path} を変更しますか？',
    pt: 'Alterar {path}?',
  },
  'approval.delete': {
    en: 'Delete {path}?',
    zh: '删除 {path}？',
    ja: '{path} を削除しますか？',
    pt: 'Excluir {path}?',
  },
  'approval.scroll': {
    en: '↑ Scroll up to read all {rows} rows',
    zh: '↑ 向上滚动查看全部 {rows} 行',
    ja: '↑ 全 {rows} 行は上にスクロール',
    pt: '↑ Role para ler as {rows} linhas',
  },
  'approval.once': {
    en: 'Yes',
    zh: '是',
    ja: 'はい',
    pt: 'Sim',
  },
  'approval.no': {
    en: 'No',
    zh: '否',
    ja: 'いいえ',
    pt: 'Não',
  },
  'approval.some': {
    en: 'Accept what is ticked?',
    zh: '接受已勾选的部分？',
    ja: 'チェックした部分を許可しますか？',
    pt: 'Aceitar o que está marcado?',
  },
  'approval.parts': {
    en: 'Leave out or amend a part…',
    zh: '排除或修改一部分…',
    ja: '一部を除外・修正する…',
    pt: 'Deixar de fora ou ajustar uma parte…',
  },
  'approval.heading': {
    en: 'Not applied yet',
    zh: '尚未执行',
    ja: '未実行',
    pt: 'Ainda não aplicado',
  },
  'approval.from': {
    en: '{name} asks',
    zh: '{name} 请求',
    ja: '{name} からの確認',
    pt: '{name} pede',
  },
  'approval.waits': {
    en: '{name} waits for approval: {subject} · Tab to review',
    zh: '{name} 等待批准：{subject} · 按 Tab 查看',
    ja: '{name} が承認待ち：{subject} · Tab で確認',
    pt: '{name} aguarda aprovação: {subject} · Tab para revisar',
  },
  'approval.new': {
    en: 'new',
    zh: '新建',
    ja: '新規',
    pt: 'novo',
  },
  'approval.deleted': {
    en: 'deleted',
    zh: '删除',
    ja: '削除',
    pt: 'excluído',
  },
  'approval.amended': {
    en: 'amended',
    zh: '已修改',
    ja: '修正済み',
    pt: 'ajustado',
  },
  'approval.line': {
    en: 'line {line}',
    zh: '第 {line} 行',
    ja: '{line} 行目',
    pt: 'linha {line}',
  },
  'approval.all': {
    en: 'Accept these {count} steps?',
    zh: '接受这 {count} 个步骤？',
    ja: 'この {count} 件の操作を許可しますか？',
    pt: 'Aceitar estes {count} passos?',
  },
  'hint.approval': {
    en: 'Enter confirms · or type why not · Esc stops',
    zh: 'Enter 确认 · 或输入拒绝理由 · Esc 停止',
    ja: 'Enter で決定 · 入力すると理由付きで拒否 · Esc で停止',
    pt: 'Enter confirma · ou diga por que não · Esc para',
  },
  'hint.note': {
    en: 'Enter declines, with this note',
    zh: 'Enter 拒绝并附上此留言',
    ja: 'Enter でこの伝言を添えて拒否',
    pt: 'Enter recusa, com este recado',
  },
  'hint.message': {
    en: 'Enter sends your message; it is no answer',
    zh: 'Enter 发送消息，不作为回答',
    ja: 'Enter でメッセージを送信（回答にはなりません）',
    pt: 'Enter envia sua mensagem; não é uma resposta',
  },
  'hint.parts': {
    en: 'Space ticks · Ctrl+G amends · Enter accepts · ← back',
    zh: '空格 勾选 · Ctrl+G 修改 · Enter 接受 · ← 返回',
    ja: 'Space で選択 · Ctrl+G で修正 · Enter で許可 · ← 戻る',
    pt: 'Espaço marca · Ctrl+G ajusta · Enter aceita · ← volta',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker(messages);
