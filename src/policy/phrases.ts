import { phraseMaker } from '../i18n/index.ts';
import { shared } from '../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'gate.outside': {
    en: '{path} is outside the project.',
    zh: '{path} 位于项目之外。',
    ja: '{path} はプロジェクトの外にあります。',
    pt: '{path} está fora do projeto.',
  },
  'gate.protected': {
    en: '{path} controls what git or weft runs.',
    zh: '{path} 决定 git 或 weft 会运行什么。',
    ja: '{path} は git や weft が実行する内容を左右します。',
    pt: '{path} controla o que o git ou o weft executa.',
  },
  'gate.secret': {
    en: '{path} may hold secrets.',
    zh: '{path} 可能含有机密。',
    ja: '{path} には秘密情報が含まれている可能性があります。',
    pt: '{path} pode conter segredos.',
  },
  'gate.planMode': {
    en: 'Nothing is changed in plan mode.',
    zh: '计划模式下不会做任何更改。',
    ja: 'プランモードでは何も変更しません。',
    pt: 'Nada é alterado no modo de plano.',
  },
  'gate.planNeedsSandbox': {
    en: 'In plan mode commands run only in a read-only sandbox. {problem}',
    zh: '计划模式下，命令只能在只读沙箱中运行。{problem}',
    ja: 'プランモードでは、コマンドは読み取り専用のサンドボックスでのみ実行されます。{problem}',
    pt: 'No modo de plano, comandos só rodam em uma sandbox somente leitura. {problem}',
  },
  'gate.denied': {
    en: 'The deny rule {rule} forbids this.',
    zh: '拒绝规则 {rule} 禁止此操作。',
    ja: '拒否ルール {rule} により禁止されています。',
    pt: 'A regra de bloqueio {rule} proíbe isto.',
  },
  'gate.mayBreakRule': {
    en: 'Only running this would show whether it breaks the deny rule {rule}.',
    zh: '只有运行后才能知道它是否违反拒绝规则 {rule}。',
    ja: '拒否ルール {rule} に反するかどうかは、実行するまで分かりません。',
    pt: 'Só a execução mostraria se isto viola a regra de bloqueio {rule}.',
  },
  'gate.unclear': {
    en: 'weft cannot tell all that this line would run, so no pattern can allow it.',
    zh: 'weft 无法确定这一行会运行的全部内容，因此任何模式规则都不能放行它。',
    ja: 'この行が実行する内容をすべては判別できないため、パターンでは許可できません。',
    pt: 'O weft não consegue saber tudo o que esta linha executaria, então nenhum padrão pode permiti-la.',
  },
  'gate.redirects': {
    en: 'It writes to {path}.',
    zh: '它会写入 {path}。',
    ja: '{path} に書き込みます。',
    pt: 'Isto grava em {path}.',
  },
  'gate.mayReadOutside': {
    en: '{path} may lead outside the project.',
    zh: '{path} 可能指向项目之外。',
    ja: '{path} はプロジェクトの外を指す可能性があります。',
    pt: '{path} pode levar para fora do projeto.',
  },
  'gate.readsFrom': {
    en: 'It reads from {path}.',
    zh: '它会读取 {path}。',
    ja: '{path} から読み込みます。',
    pt: 'Isto lê de {path}.',
  },
  'gate.unsandboxed': {
    en: 'It would run outside the sandbox, with all your rights and the network.',
    zh: '它将在沙箱之外运行，拥有你的全部权限并可访问网络。',
    ja: 'サンドボックスの外で、あなたの全権限とネットワークを使って実行されます。',
    pt: 'Isto rodaria fora da sandbox, com todos os seus direitos e a rede.',
  },
  'permissions.unreadable': {
    en: 'The rules in {path} cannot be read ({detail}). Correct or delete the file.',
    zh: '无法读取 {path} 中的规则（{detail}）。请修正或删除该文件。',
    ja: '{path} のルールを読み込めません（{detail}）。ファイルを修正するか削除してください。',
    pt: 'Não foi possível ler as regras em {path} ({detail}). Corrija ou apague o arquivo.',
  },
  'gate.typed': {
    en: 'It would be typed into `{line}`.',
    zh: '这些内容将输入到 `{line}`。',
    ja: '`{line}` に入力されます。',
    pt: 'Isto seria digitado em `{line}`.',
  },
  'gate.typedUnconfined': {
    en: 'It would be typed into `{line}`, which runs with all your rights.',
    zh: '这些内容将输入到 `{line}`，该程序拥有你的全部权限。',
    ja: 'あなたのすべての権限で動いている `{line}` に入力されます。',
    pt: 'Isto seria digitado em `{line}`, que roda com todas as suas permissões.',
  },
  'gate.searchesDenied': {
    en: 'This search would enter what the deny rule {rule} covers. The grep tool leaves that out.',
    zh: '此搜索会进入拒绝规则 {rule} 所涵盖的路径。grep 工具会跳过这些路径。',
    ja: 'この検索は拒否ルール {rule} の対象に入ります。grep ツールなら除外されます。',
    pt: 'Esta busca entraria no que a regra de negação {rule} cobre. A ferramenta grep deixa isso de fora.',
  },
}));
