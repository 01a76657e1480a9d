import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
  'others.status': {
    en: 'Rules from Claude Code',
    zh: '来自 Claude Code 的规则',
    ja: 'Claude Code のルール',
    pt: 'Regras do Claude Code',
  },
  'others.rules': {
    en: '{path}: these {list} rules have no counterpart in weft, and are not applied: {rules}',
    zh: '{path}：以下 {list} 规则在 weft 中没有对应形式，未生效：{rules}',
    ja: '{path}: 次の {list} ルールは weft に対応するものがなく、適用されません: {rules}',
    pt: '{path}: estas regras {list} não têm equivalente no weft e não são aplicadas: {rules}',
  },
  'others.keys': {
    en: '{path}: weft does not use {keys}.',
    zh: '{path}：weft 不使用 {keys}。',
    ja: '{path}: weft は {keys} を使いません。',
    pt: '{path}: o weft não usa {keys}.',
  },
  'others.files': {
    en: 'weft does not read these files of other agents: {paths}',
    zh: 'weft 不会读取其他智能体的这些文件：{paths}',
    ja: 'weft は他のエージェントの次のファイルを読み込みません: {paths}',
    pt: 'O weft não lê estes arquivos de outros agentes: {paths}',
  },
  'others.broken': {
    en: '{problem} Until it is mended, only the deny and ask rules that can be made out in it apply.',
    zh: '{problem} 修复之前，只有其中能辨认出的 deny 和 ask 规则会生效。',
    ja: '{problem} 修正されるまでは、読み取れた deny と ask のルールだけを適用します。',
    pt: '{problem} Até ser corrigido, só valem as regras deny e ask que puderem ser lidas.',
  },
  'others.askRule': {
    en: "The rule {rule} in Claude Code's settings asks for approval.",
    zh: 'Claude Code 设置中的规则 {rule} 要求批准。',
    ja: 'Claude Code の設定のルール {rule} により承認が必要です。',
    pt: 'A regra {rule} nas configurações do Claude Code exige aprovação.',
  },
  'help.import': {
    en: 'Copy instructions, rules and MCP servers from other agents',
    zh: '从其他智能体复制指令、规则和 MCP 服务器',
    ja: '他のエージェントから指示、ルール、MCP サーバーをコピーする',
    pt: 'Copiar instruções, regras e servidores MCP de outros agentes',
  },
  'import.instructions': {
    en: '{path}: instructions',
    zh: '{path}：指令',
    ja: '{path}: 指示',
    pt: '{path}: instruções',
  },
  'import.rules': {
    en: '{path}: permission rules',
    zh: '{path}：权限规则',
    ja: '{path}: 権限ルール',
    pt: '{path}: regras de permissão',
  },
  'import.server': {
    en: '{path}: MCP server {name} ({target})',
    zh: '{path}：MCP 服务器 {name}（{target}）',
    ja: '{path}: MCP サーバー {name} ({target})',
    pt: '{path}: servidor MCP {name} ({target})',
  },
  'import.notCopied': {
    en: '{path}: not copied: {what}',
    zh: '{path}：未复制：{what}',
    ja: '{path}: コピーしないもの: {what}',
    pt: '{path}: não copiado: {what}',
  },
  'import.nameTaken': {
    en: '{path}: the server {name} is not copied, because another has that name.',
    zh: '{path}：已有同名服务器，未复制 {name}。',
    ja: '{path}: 同じ名前のサーバーがあるため、{name} はコピーしません。',
    pt: '{path}: o servidor {name} não é copiado, pois outro já tem esse nome.',
  },
  'import.malformed': {
    en: 'Its syntax is broken. Mend it, and run weft import again.',
    zh: '文件语法有误。请修复后再次运行 weft import。',
    ja: '構文が壊れています。修正してから weft import をもう一度実行してください。',
    pt: 'A sintaxe está errada. Corrija-a e execute weft import de novo.',
  },
  'import.question': {
    en: 'Copy this from your other agents?',
    zh: '要从其他智能体复制这些内容吗？',
    ja: '他のエージェントからこれらをコピーしますか?',
    pt: 'Copiar isto dos seus outros agentes?',
  },
  'import.none': {
    en: 'Not now',
    zh: '暂不复制',
    ja: '今はしない',
    pt: 'Agora não',
  },
  'import.all': {
    en: 'Yes, all of it',
    zh: '是，全部复制',
    ja: 'はい、すべて',
    pt: 'Sim, tudo',
  },
  'import.some': {
    en: 'Let me pick',
    zh: '逐项选择',
    ja: '1 つずつ選ぶ',
    pt: 'Quero escolher',
  },
  'import.one': {
    en: 'Copy this one?',
    zh: '复制这一项吗？',
    ja: 'これをコピーしますか?',
    pt: 'Copiar este item?',
  },
  'import.yes': {
    en: 'Yes',
    zh: '是',
    ja: 'はい',
    pt: 'Sim',
  },
  'import.no': {
    en: 'No',
    zh: '否',
    ja: 'いいえ',
    pt: 'Não',
  },
  'import.done': {
    en: 'Items copied to {path}: {count}',
    zh: '已复制 {count} 项到 {path}',
    ja: '{count} 件を {path} にコピーしました',
    pt: 'Itens copiados para {path}: {count}',
  },
  'import.later': {
    en: 'Nothing was copied. weft import asks again, and weft import --yes copies all.',
    zh: '未复制任何内容。weft import 会再次询问，weft import --yes 会全部复制。',
    ja: '何もコピーしていません。weft import でもう一度選べます。weft import --yes はすべてコピーします。',
    pt: 'Nada foi copiado. weft import pergunta de novo, e weft import --yes copia tudo.',
  },
  'import.nothing': {
    en: 'Nothing new to copy from Claude Code, Codex, Cursor or Gemini CLI.',
    zh: 'Claude Code、Codex、Cursor 和 Gemini CLI 中没有可复制的新内容。',
    ja: 'Claude Code、Codex、Cursor、Gemini CLI に新しくコピーするものはありません。',
    pt: 'Nada de novo para copiar do Claude Code, Codex, Cursor ou Gemini CLI.',
  },
  'import.intro': {
    en: 'Found in your home. Logins are never taken.',
    zh: '在你的主目录中发现以下内容。绝不会读取登录信息。',
    ja: 'ホームで次のものが見つかりました。ログイン情報は決して取り込みません。',
    pt: 'Encontrado na sua pasta pessoal. Os logins nunca são levados.',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
