import { phraseMaker } from '../i18n/index.ts';
import { shared } from '../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'cli.badValue': {
    en: '{name} cannot be "{value}". Expected: {expected}.',
    zh: '{name} 不能是“{value}”。应为：{expected}。',
    ja: '{name} に「{value}」は指定できません。指定できる値: {expected}。',
    pt: '{name} não pode ser "{value}". Esperado: {expected}.',
  },
  'settings.inaccessible': {
    en: 'Cannot use {file}: {detail}. Check the file and its permissions.',
    zh: '无法使用 {file}：{detail}。请检查该文件及其权限。',
    ja: '{file} を使用できません: {detail}。ファイルとそのアクセス権を確認してください。',
    pt: 'Não foi possível usar {file}: {detail}. Verifique o arquivo e suas permissões.',
  },
  'settings.missingToken': {
    en: 'A {token} is missing here or on the line before.',
    zh: '此处或上一行缺少 {token}。',
    ja: 'ここか前の行に {token} が足りません。',
    pt: 'Falta {token} aqui ou na linha anterior.',
  },
  'settings.badEscape': {
    en: 'A backslash must be doubled, as in "C:\\\\tools".',
    zh: '反斜杠必须写两次，例如 "C:\\\\tools"。',
    ja: 'バックスラッシュは "C:\\\\tools" のように二つ重ねます。',
    pt: 'A barra invertida deve ser dobrada, como em "C:\\\\tools".',
  },
  'settings.notJson': {
    en: 'This is not JSON: write "key": value, with straight double quotes around keys and text.',
    zh: '这不是 JSON：请写成 "键": 值，键和文本要用半角双引号括起。',
    ja: 'JSON ではありません。"キー": 値 の形で、キーと文字列は半角の二重引用符で囲みます。',
    pt: 'Isto não é JSON: escreva "chave": valor, com aspas duplas retas em chaves e textos.',
  },
  'settings.repeatedKey': {
    en: '"{key}" appears twice.',
    zh: '“{key}”出现了两次。',
    ja: '「{key}」が二回書かれています。',
    pt: '"{key}" aparece duas vezes.',
  },
  'settings.misspeltKey': {
    en: 'Unknown setting "{key}". Did you mean "{guess}"?',
    zh: '未知设置“{key}”。是否想写“{guess}”？',
    ja: '不明な設定「{key}」です。「{guess}」の間違いではありませんか？',
    pt: 'Configuração desconhecida "{key}". Você quis dizer "{guess}"?',
  },
  'settings.wrongValue': {
    en: '"{key}" must be {expected}.',
    zh: '“{key}”应为：{expected}。',
    ja: '「{key}」に指定できる値: {expected}。',
    pt: '"{key}" deve ser {expected}.',
  },
  'settings.typeText': {
    en: 'text in double quotes',
    zh: '双引号括起的文本',
    ja: '二重引用符で囲んだ文字列',
    pt: 'um texto entre aspas duplas',
  },
  'settings.typeCount': {
    en: 'a whole number',
    zh: '整数',
    ja: '整数',
    pt: 'um número inteiro',
  },
  'settings.typeNumber': {
    en: 'a positive number',
    zh: '正数',
    ja: '正の数',
    pt: 'um número positivo',
  },
  'settings.typeSwitch': {
    en: 'true or false',
    zh: 'true 或 false',
    ja: 'true または false',
    pt: 'true ou false',
  },
  'settings.typeList': {
    en: 'a list in [ ]',
    zh: '[ ] 括起的列表',
    ja: '[ ] で囲んだリスト',
    pt: 'uma lista entre [ ]',
  },
  'settings.typeObject': {
    en: 'an object in { }',
    zh: '{ } 括起的对象',
    ja: '{ } で囲んだオブジェクト',
    pt: 'um objeto entre { }',
  },
  'trust.tooLarge': {
    en: '{path} holds more than {limit} files, too many to watch for changes. Move some out, or add --trust to each run.',
    zh: '{path} 中的文件超过 {limit} 个，无法跟踪变动。请移走一部分，或每次运行时加上 --trust。',
    ja: '{path} のファイルが {limit} 個を超えるため、変更を追跡できません。減らすか、実行のたびに --trust を付けてください。',
    pt: '{path} tem mais de {limit} arquivos, demais para acompanhar mudanças. Retire alguns ou acrescente --trust a cada execução.',
  },
}));
