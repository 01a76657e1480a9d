import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'help.trust': {
    en: "Trust this project's own settings",
    zh: '信任此项目自带的设置',
    ja: 'このプロジェクトの設定を信頼',
    pt: 'Confia nas configurações do projeto',
  },
  'trust.intro': {
    en: '{path} brings its own setup. Trust it only if you trust its authors.',
    zh: '{path} 自带配置。只有信任其作者时才应信任它。',
    ja: '{path} には独自の設定があります。作者を信頼できる場合にだけ信頼してください。',
    pt: '{path} traz configuração própria. Só confie nela se confiar em seus autores.',
  },
  'trust.changed': {
    en: 'Changed since you trusted this project: {parts}',
    zh: '自您信任此项目以来有变动：{parts}',
    ja: 'このプロジェクトを信頼した後に変更されたもの: {parts}',
    pt: 'Alterado desde que você confiou neste projeto: {parts}',
  },
  'trust.question': {
    en: 'Trust this project?',
    zh: '信任此项目吗？',
    ja: 'このプロジェクトを信頼しますか？',
    pt: 'Confiar neste projeto?',
  },
  'trust.later': {
    en: 'No, go on without it',
    zh: '否，不使用这些内容',
    ja: 'いいえ、使わずに続ける',
    pt: 'Não, continuar e ignorá-lo',
  },
  'trust.yes': {
    en: 'Yes, trust it',
    zh: '是，信任',
    ja: 'はい、信頼する',
    pt: 'Sim, confiar',
  },
  'trust.never': {
    en: 'No, and do not ask until it changes',
    zh: '否，变动之前不再询问',
    ja: 'いいえ、変更されるまで確認しない',
    pt: 'Não, e não perguntar até que mude',
  },
  'trust.partSettings': {
    en: 'settings, which can run commands and redirect requests',
    zh: '设置，可运行命令并改变请求的去向',
    ja: '設定（コマンドの実行やリクエスト先の変更ができます）',
    pt: 'configurações, que podem executar comandos e redirecionar requisições',
  },
  'trust.partCode': {
    en: 'code that runs with your rights',
    zh: '以您的权限运行的代码',
    ja: 'あなたの権限で実行されるコード',
    pt: 'código executado com as suas permissões',
  },
  'trust.partText': {
    en: 'instructions for the model',
    zh: '给模型的指令',
    ja: 'モデルへの指示',
    pt: 'instruções para o modelo',
  },
  'trust.partKeys': {
    en: 'keys, used where you have none',
    zh: '密钥，在您没有密钥时使用',
    ja: 'キー（他にキーがない場合に使います）',
    pt: 'chaves, usadas quando você não tem outra',
  },
  'trust.ignored': {
    en: 'Ignored, because this project is not trusted: {parts}. Run `weft trust`, or add --trust for one run.',
    zh: '此项目未受信任，已忽略：{parts}。请运行 `weft trust`，或加上 --trust 仅信任本次运行。',
    ja: 'このプロジェクトは信頼されていないため無視しました: {parts}。`weft trust` を実行するか、今回だけなら --trust を付けてください。',
    pt: 'Ignorado, pois este projeto não é confiável: {parts}. Execute `weft trust` ou acrescente --trust para uma única execução.',
  },
  'trust.ignoredChanged': {
    en: "This project's setup is ignored, because {parts} changed since you trusted it. Run `weft trust`, or add --trust for one run.",
    zh: '{parts} 在您信任之后有变动，已忽略此项目的配置。请运行 `weft trust`，或加上 --trust 仅信任本次运行。',
    ja: '信頼した後に {parts} が変更されたため、このプロジェクトの設定を無視しました。`weft trust` を実行するか、今回だけなら --trust を付けてください。',
    pt: 'A configuração deste projeto foi ignorada, pois {parts} mudou desde que você confiou nele. Execute `weft trust` ou acrescente --trust para uma única execução.',
  },
  'trust.granted': {
    en: 'Trusted {path} until any of this changes. `weft trust --revoke` takes it back.',
    zh: '已信任 {path}，直到上述内容变动为止。可用 `weft trust --revoke` 撤销。',
    ja: '上記が変更されるまで {path} を信頼します。`weft trust --revoke` で取り消せます。',
    pt: '{path} é confiável até que algo disso mude. `weft trust --revoke` desfaz isso.',
  },
  'trust.revoked': {
    en: '{path} is no longer trusted.',
    zh: '已不再信任 {path}。',
    ja: '{path} の信頼を取り消しました。',
    pt: '{path} deixou de ser confiável.',
  },
  'trust.nothing': {
    en: '{path} has nothing that needs trust.',
    zh: '{path} 没有需要信任的内容。',
    ja: '{path} には信頼が必要なものはありません。',
    pt: '{path} não tem nada que exija confiança.',
  },
  'trust.usage': {
    en: 'Usage, inside the project: weft trust [--show | --revoke]',
    zh: '用法（在项目内）：weft trust [--show | --revoke]',
    ja: '使い方（プロジェクト内で）: weft trust [--show | --revoke]',
    pt: 'Uso, dentro do projeto: weft trust [--show | --revoke]',
  },
  'trust.runChanged': {
    en: '{files} has changed, and would run outside the sandbox. Trust it for this session?',
    zh: '{files} 已变动，且将在沙箱之外运行。在本次会话中信任它吗？',
    ja: '{files} は変更されており、サンドボックスの外で実行されます。このセッションで信頼しますか？',
    pt: '{files} mudou e seria executado fora da sandbox. Confiar nele nesta sessão?',
  },
  'trust.codeChanged': {
    en: '{files} changed since it was trusted, and would run outside the sandbox. Check it, then use /reload or `weft trust`.',
    zh: '{files} 在受信任之后有变动，且将在沙箱之外运行。请检查后使用 /reload 或 `weft trust`。',
    ja: '{files} は信頼した後に変更されており、サンドボックスの外で実行されます。内容を確認してから /reload か `weft trust` を使ってください。',
    pt: '{files} mudou desde que recebeu confiança e seria executado fora da sandbox. Confira-o e use /reload ou `weft trust`.',
  },
  'trust.unreviewed': {
    en: 'Changed during a turn, and runs outside the sandbox: {files}',
    zh: '在某一轮中有变动，且在沙箱之外运行：{files}',
    ja: 'ターン中に変更され、サンドボックスの外で実行されるもの: {files}',
    pt: 'Mudou durante um turno e é executado fora da sandbox: {files}',
  },
  'trust.ignoredPart': {
    en: 'Ignored, because it is new or has changed since you trusted this project: {parts}. Run `weft trust`, or add --trust for one run.',
    zh: '以下内容在你信任此项目之后新增或有变动，已忽略：{parts}。请运行 `weft trust`，或加上 --trust 仅对本次运行生效。',
    ja: 'このプロジェクトを信頼した後に追加または変更されたため無視しました: {parts}。`weft trust` を実行するか、今回だけなら --trust を付けてください。',
    pt: 'Ignorado, pois é novo ou mudou desde que você confiou neste projeto: {parts}. Execute `weft trust` ou use --trust em uma execução.',
  },
  'trust.partCommands': {
    en: 'instructions for the model; one that you call may allow tools for its turn',
    zh: '给模型的指令；你调用的指令可以在该轮中允许工具',
    ja: 'モデルへの指示。呼び出したものは、そのターンに限りツールを許可できます',
    pt: 'instruções para o modelo; uma que você chama pode permitir ferramentas no turno dela',
  },
}));
