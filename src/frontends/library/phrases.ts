import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'library.closed': {
    en: 'This agent is closed. Create another, with resume to go on.',
    zh: '此智能体已关闭。请新建一个，如需继续请使用 resume。',
    ja: 'このエージェントは終了しています。新しく作成し、続ける場合は resume を指定してください。',
    pt: 'Este agente foi fechado. Crie outro, com resume para continuar.',
  },
  'library.nameTaken': {
    en: 'There is already a tool named {name}. Choose another name.',
    zh: '已存在名为 {name} 的工具，请换一个名称。',
    ja: '{name} という名前のツールは既にあります。別の名前にしてください。',
    pt: 'Já existe uma ferramenta chamada {name}. Escolha outro nome.',
  },
  'library.noCommand': {
    en: 'command() takes a slash command, such as /status. Use run() for a message.',
    zh: 'command() 需要斜杠命令，例如 /status。发送消息请用 run()。',
    ja: 'command() には /status などのスラッシュコマンドを渡してください。メッセージには run() を使います。',
    pt: 'command() recebe um comando com barra, como /status. Use run() para uma mensagem.',
  },
}));
