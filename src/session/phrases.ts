import { phraseMaker } from '../i18n/index.ts';
import { shared } from '../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'session.unwritable': {
    en: 'The session cannot be saved to {path}: {detail}. Free some space, or point WEFT_HOME at a writable folder.',
    zh: '无法将会话保存到 {path}：{detail}。请释放空间，或将 WEFT_HOME 指向可写目录。',
    ja: 'セッションを {path} に保存できません: {detail}。空き容量を確保するか、WEFT_HOME を書き込み可能なフォルダーにしてください。',
    pt: 'Não foi possível salvar a sessão em {path}: {detail}. Libere espaço ou aponte WEFT_HOME para uma pasta gravável.',
  },
  'session.changed': {
    en: 'Another program has changed {path}. Continue in a copy with /fork, or start again with weft -c.',
    zh: '{path} 已被其他程序修改。请用 /fork 在副本中继续，或用 weft -c 重新开始。',
    ja: '{path} が別のプログラムに変更されました。/fork でコピーを続けるか、weft -c で再開してください。',
    pt: 'Outro programa alterou {path}. Continue em uma cópia com /fork ou recomece com weft -c.',
  },
  'session.unknown': {
    en: 'This project has no session "{id}". See weft sessions list.',
    zh: '此项目没有会话“{id}”。请查看 weft sessions list。',
    ja: 'このプロジェクトにセッション「{id}」はありません。weft sessions list で確認してください。',
    pt: 'Este projeto não tem a sessão "{id}". Veja weft sessions list.',
  },
  'session.ambiguous': {
    en: '{count} sessions start with "{id}". Give more of the id; see weft sessions list.',
    zh: '有 {count} 个会话以“{id}”开头。请提供更完整的 ID；参见 weft sessions list。',
    ja: '「{id}」で始まるセッションが {count} 件あります。ID をもっと長く指定してください（weft sessions list）。',
    pt: '{count} sessões começam com "{id}". Informe mais do id; veja weft sessions list.',
  },
  'session.newer': {
    en: 'Session {id} is in a newer format (version {version}) and was left untouched. Update weft to open it.',
    zh: '会话 {id} 使用较新的格式（版本 {version}），未作改动。请更新 weft 后再打开。',
    ja: 'セッション {id} は新しい形式（バージョン {version}）のため、変更していません。開くには weft を更新してください。',
    pt: 'A sessão {id} está em um formato mais novo (versão {version}) e não foi alterada. Atualize o weft para abri-la.',
  },
  'session.inUse': {
    en: 'Session {id} is open in a running weft. Quit that one first.',
    zh: '会话 {id} 正在另一个 weft 中使用。请先退出它。',
    ja: 'セッション {id} は実行中の weft が使用しています。先に終了してください。',
    pt: 'A sessão {id} está aberta em um weft em execução. Encerre-o primeiro.',
  },
}));
