import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'command.noText': {
    en: 'It has no text. Write the prompt in it.',
    zh: '文件没有正文。请在其中写入提示词。',
    ja: '本文がありません。プロンプトを書いてください。',
    pt: 'Não tem texto. Escreva o prompt nele.',
  },
  'command.status': {
    en: 'Commands',
    zh: '命令',
    ja: 'コマンド',
    pt: 'Comandos',
  },
  'command.unusedFields': {
    en: 'These header fields have no effect in weft: {fields} (in {names})',
    zh: '这些文件头字段在 weft 中不起作用：{fields}（位于 {names}）',
    ja: '次のヘッダー項目は weft では効果がありません: {fields} ({names})',
    pt: 'Estes campos de cabeçalho não têm efeito no weft: {fields} (em {names})',
  },
}));
