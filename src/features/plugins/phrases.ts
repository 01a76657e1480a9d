import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'plugin.needsNewerNode': {
    en: 'This Node cannot run TypeScript. Use Node 22.18 or later, or a .js file.',
    zh: '此版本的 Node 无法运行 TypeScript。请使用 Node 22.18 或更高版本，或改用 .js 文件。',
    ja: 'この Node は TypeScript を実行できません。Node 22.18 以降を使うか、.js ファイルにしてください。',
    pt: 'Este Node não executa TypeScript. Use o Node 22.18 ou posterior, ou um arquivo .js.',
  },
  'plugin.strayError': {
    en: 'An error in the plugin {path}: {cause}',
    zh: '插件 {path} 出错：{cause}',
    ja: 'プラグイン {path} でエラーが発生しました: {cause}',
    pt: 'Erro no plugin {path}: {cause}',
  },
  'plugin.empty': {
    en: 'It exports no tools, commands, hooks or providers. If it is a helper, start its name with _.',
    zh: '它没有导出 tools、commands、hooks 或 providers。如果是辅助文件，请让文件名以 _ 开头。',
    ja: 'tools、commands、hooks、providers のいずれもエクスポートしていません。補助ファイルなら名前を _ で始めてください。',
    pt: 'Não exporta tools, commands, hooks nem providers. Se for um auxiliar, comece o nome com _.',
  },
  'plugin.badList': {
    en: '{key} must be a list of objects, each with a name and the function {method}.',
    zh: '{key} 必须是对象列表，每个对象都要有 name 和 {method} 函数。',
    ja: '{key} は、name と関数 {method} を持つオブジェクトの配列にしてください。',
    pt: '{key} deve ser uma lista de objetos, cada um com name e a função {method}.',
  },
  'plugin.nameTaken': {
    en: 'The name {name} is taken. Choose another; the rest of the plugin is loaded.',
    zh: '名称 {name} 已被占用，请换一个；插件的其余部分已加载。',
    ja: '{name} という名前は使用済みです。別の名前にしてください。プラグインの残りは読み込みました。',
    pt: 'O nome {name} já está em uso. Escolha outro; o resto do plugin foi carregado.',
  },
  'plugin.heading': {
    en: 'Plugins',
    zh: '插件',
    ja: 'プラグイン',
    pt: 'Plugins',
  },
  'plugin.lateCall': {
    en: 'The call of {name} came after the tool or command had ended. Await it before returning.',
    zh: '对 {name} 的调用发生在工具或命令结束之后。请在返回前 await 它。',
    ja: '{name} の呼び出しが、ツールまたはコマンドの終了後に行われました。値を返す前に await してください。',
    pt: 'A chamada de {name} veio depois do fim da ferramenta ou do comando. Use await antes de retornar.',
  },
  'plugin.exits': {
    en: 'A plugin cannot end weft with process.exit. Return or throw instead.',
    zh: '插件不能用 process.exit 结束 weft。请改为返回或抛出错误。',
    ja: 'プラグインは process.exit で weft を終了できません。値を返すか、例外を投げてください。',
    pt: 'Um plugin não pode encerrar o weft com process.exit. Retorne ou lance um erro.',
  },
}));
