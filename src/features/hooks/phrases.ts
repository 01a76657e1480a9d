import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'hook.unknownEvent': {
    en: 'hooks.{key} must be a function named one of {events}.',
    zh: 'hooks.{key} 必须是函数，且名称为 {events} 之一。',
    ja: 'hooks.{key} は、{events} のいずれかの名前の関数にしてください。',
    pt: 'hooks.{key} deve ser uma função com um destes nomes: {events}.',
  },
  'hook.blocked': {
    en: 'Blocked by a hook: {reason}',
    zh: '已被钩子阻止：{reason}',
    ja: 'フックによりブロックされました: {reason}',
    pt: 'Bloqueado por um hook: {reason}',
  },
  'hook.unchecked': {
    en: 'The hook {name} failed, so it has not checked this call.',
    zh: '钩子 {name} 运行失败，未能检查此调用。',
    ja: 'フック {name} が失敗したため、この呼び出しは検査されていません。',
    pt: 'O hook {name} falhou e não verificou esta chamada.',
  },
  'hook.confined': {
    en: 'The hook {name} runs tests that the model can change, so it runs in the sandbox. The rule unsandboxed({name}) lets it out.',
    zh: '钩子 {name} 会运行模型可以修改的测试，因此在沙箱中运行。规则 unsandboxed({name}) 可让它在沙箱之外运行。',
    ja: 'フック {name} はモデルが変更できるテストを実行するため、サンドボックス内で動きます。外で動かすには unsandboxed({name}) というルールを使ってください。',
    pt: 'O hook {name} executa testes que o modelo pode alterar, por isso roda na sandbox. A regra unsandboxed({name}) o deixa sair.',
  },
  'hook.continues': {
    en: 'A hook sent the model back to work: {reason}',
    zh: '钩子让模型继续工作：{reason}',
    ja: 'フックがモデルに作業の続行を求めました: {reason}',
    pt: 'Um hook mandou o modelo continuar: {reason}',
  },
  'hook.stillBlocks': {
    en: 'Stopped, though a hook is still not satisfied: {reason}',
    zh: '已停止，但钩子的要求仍未满足：{reason}',
    ja: 'フックの条件は満たされていませんが、停止しました: {reason}',
    pt: 'Parou, embora um hook ainda não esteja satisfeito: {reason}',
  },
  'hook.asks': {
    en: 'A hook wants your approval: {reason}',
    zh: '钩子要求您批准：{reason}',
    ja: 'フックが承認を求めています: {reason}',
    pt: 'Um hook pede a sua aprovação: {reason}',
  },
  'hook.stopped': {
    en: 'A hook ended the turn: {reason}',
    zh: '钩子结束了本轮：{reason}',
    ja: 'フックがターンを終了しました: {reason}',
    pt: 'Um hook encerrou o turno: {reason}',
  },
  'hook.says': {
    en: 'Hook: {text}',
    zh: '钩子：{text}',
    ja: 'フック: {text}',
    pt: 'Hook: {text}',
  },
  'hook.notHonoured': {
    en: 'weft cannot honour this in the hooks of {file}: {what}',
    zh: 'weft 无法支持 {file} 的钩子中的以下内容：{what}',
    ja: '{file} のフックのうち、weft では次のものに対応できません: {what}',
    pt: 'O weft não consegue cumprir isto nos hooks de {file}: {what}',
  },
  'hook.cannotRun': {
    en: 'weft runs only hooks of type "command", with a command and a list of texts as args.',
    zh: 'weft 只运行类型为 "command" 的钩子，须有 command，args 须为文本列表。',
    ja: 'weft が実行できるのは、command と文字列のリストの args を持つ "command" 型のフックだけです。',
    pt: 'O weft só executa hooks do tipo "command", com um comando e uma lista de textos em args.',
  },
  'hook.noScript': {
    en: "It names no script, so it would run the model's text as one. Add the script to its command or args.",
    zh: '它没有指定脚本，会把模型的文本当作脚本运行。请在 command 或 args 中加上脚本。',
    ja: 'スクリプトの指定がないため、モデルのテキストをスクリプトとして実行してしまいます。command か args にスクリプトを加えてください。',
    pt: 'Ele não indica um script e executaria o texto do modelo como tal. Acrescente o script a command ou args.',
  },
  'hook.badAnswer': {
    en: 'Its answer is not valid: {answer}',
    zh: '其应答无效：{answer}',
    ja: '応答が正しくありません: {answer}',
    pt: 'A resposta dele não é válida: {answer}',
  },
  'hook.needsApproval': {
    en: 'weft needs your permission to use {tools}',
    zh: 'weft 需要您批准才能使用 {tools}',
    ja: 'weft が {tools} を使うには許可が必要です',
    pt: 'O weft precisa da sua permissão para usar {tools}',
  },
  'hook.idle': {
    en: 'weft is waiting for your input',
    zh: 'weft 正在等待您的输入',
    ja: 'weft が入力を待っています',
    pt: 'O weft está à espera da sua resposta',
  },
  'hook.heading': {
    en: 'Hooks',
    zh: '钩子',
    ja: 'フック',
    pt: 'Hooks',
  },
}));
