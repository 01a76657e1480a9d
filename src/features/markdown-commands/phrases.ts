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
  'command.allows': {
    en: 'For this turn, {path} allows: {rules}',
    zh: '{path} 在本轮中允许：{rules}',
    ja: 'このターンに限り、{path} が次を許可します: {rules}',
    pt: 'Neste turno, {path} permite: {rules}',
  },
  'command.lostRules': {
    en: '{path}: these allowed-tools have no counterpart in weft: {rules}',
    zh: '{path}：以下 allowed-tools 在 weft 中没有对应形式：{rules}',
    ja: '{path}: 次の allowed-tools は weft に対応するものがありません: {rules}',
    pt: '{path}: estes allowed-tools não têm equivalente no weft: {rules}',
  },
  'command.changed': {
    en: '{path} has changed, so its allowed-tools do not count until /reload.',
    zh: '{path} 已更改，在 /reload 之前其 allowed-tools 不生效。',
    ja: '{path} が変更されたため、/reload するまで allowed-tools は無効です。',
    pt: '{path} mudou, então seus allowed-tools só valem depois de /reload.',
  },
}));
