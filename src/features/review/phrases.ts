import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'help.review': {
    en: 'Review the uncommitted changes, or those since BASE',
    zh: '审查未提交的更改，或自 BASE 以来的更改',
    ja: '未コミットの変更、または BASE 以降の変更をレビューする',
    pt: 'Revisar as alterações sem commit, ou as feitas desde BASE',
  },
  'review.noRepository': {
    en: 'A review needs a git repository, and this folder is not in one. Run git init first.',
    zh: '审查需要 git 仓库，而此目录不在仓库中。请先运行 git init。',
    ja: 'レビューには git リポジトリが必要ですが、このフォルダーはリポジトリ内にありません。先に git init を実行してください。',
    pt: 'Uma revisão exige um repositório git, e esta pasta não está em um. Execute git init antes.',
  },
  'review.badBase': {
    en: '"{base}" is no branch, tag or commit of this repository. Give one, or nothing to review the uncommitted changes.',
    zh: '“{base}”不是此仓库的分支、标签或提交。请指定其一，或不带参数以审查未提交的更改。',
    ja: '「{base}」はこのリポジトリのブランチ、タグ、コミットではありません。いずれかを指定するか、省略して未コミットの変更をレビューしてください。',
    pt: '"{base}" não é branch, tag nem commit deste repositório. Informe um, ou nada para revisar as alterações sem commit.',
  },
  'review.filters': {
    en: "The repository's content filters cannot be switched off, so git was not run. Check them with git config --get-regexp ^filter.",
    zh: '无法关闭仓库的内容过滤器，因此未运行 git。请用 git config --get-regexp ^filter 检查。',
    ja: 'リポジトリのフィルターを無効にできないため、git を実行しませんでした。git config --get-regexp ^filter で確認してください。',
    pt: 'Não foi possível desligar os filtros do repositório, e o git não foi executado. Veja-os com git config --get-regexp ^filter.',
  },
  'review.tooLarge': {
    en: 'The changes would take {parts} reviewers, and the limit is {limit}. Add generated files to .gitignore, or give a later BASE.',
    zh: '这些更改需要 {parts} 个审查者，上限为 {limit}。请将生成的文件加入 .gitignore，或指定更近的 BASE。',
    ja: 'この変更には {parts} 個のレビュアーが必要ですが、上限は {limit} です。生成ファイルを .gitignore に加えるか、より新しい BASE を指定してください。',
    pt: 'As alterações exigiriam {parts} revisores, e o limite é {limit}. Ponha os arquivos gerados no .gitignore ou informe uma BASE mais recente.',
  },
  'review.nothing': {
    en: 'There are no uncommitted changes to review. For committed ones, give a branch or commit to compare with.',
    zh: '没有可审查的未提交更改。要审查已提交的更改，请指定用于比较的分支或提交。',
    ja: 'レビューする未コミットの変更はありません。コミット済みの変更には、比較するブランチかコミットを指定してください。',
    pt: 'Não há alterações sem commit para revisar. Para as que têm commit, informe um branch ou commit de comparação.',
  },
  'review.nothingSince': {
    en: 'There are no changes since {base}.',
    zh: '自 {base} 以来没有更改。',
    ja: '{base} 以降の変更はありません。',
    pt: 'Não há alterações desde {base}.',
  },
  'review.running': {
    en: 'Reviewing the changes (files: {files}, parts: {parts})',
    zh: '正在审查更改（文件：{files}，分段：{parts}）',
    ja: '変更をレビューしています（ファイル: {files}、分割: {parts}）',
    pt: 'Revisando as alterações (arquivos: {files}, partes: {parts})',
  },
  'review.high': {
    en: 'High',
    zh: '高',
    ja: '高',
    pt: 'Alta',
  },
  'review.medium': {
    en: 'Medium',
    zh: '中',
    ja: '中',
    pt: 'Média',
  },
  'review.low': {
    en: 'Low',
    zh: '低',
    ja: '低',
    pt: 'Baixa',
  },
  'review.clean': {
    en: 'No findings.',
    zh: '未发现问题。',
    ja: '指摘はありません。',
    pt: 'Nenhum problema encontrado.',
  },
  'review.left.failed': {
    en: 'Not reviewed, or only in part, because a reviewer did not finish: {paths}',
    zh: '因审查者未完成而未审查或仅部分审查：{paths}',
    ja: 'レビュアーが完了しなかったため、未レビューまたは一部のみ: {paths}',
    pt: 'Sem revisão, ou só em parte, porque um revisor não terminou: {paths}',
  },
  'review.left.hidden': {
    en: 'Not reviewed, because they may hold secrets or a rule denies them: {paths}',
    zh: '因可能含有机密或被规则禁止而未审查：{paths}',
    ja: '秘密情報を含む可能性があるか、ルールで拒否されているため未レビュー: {paths}',
    pt: 'Sem revisão, porque podem conter segredos ou uma regra os nega: {paths}',
  },
  'review.left.repositories': {
    en: 'Not reviewed, because they are repositories of their own; run weft review in them: {paths}',
    zh: '以下文件夹是独立的仓库，未审查；请在其中运行 weft review：{paths}',
    ja: '別のリポジトリのため、レビューしていません。その中で weft review を実行してください: {paths}',
    pt: 'Não revisados, por serem repositórios próprios; execute weft review neles: {paths}',
  },
  'review.left.binary': {
    en: 'Not reviewed, because they are not text or are too large: {paths}',
    zh: '因不是文本或过大而未审查：{paths}',
    ja: 'テキストでないか大きすぎるため未レビュー: {paths}',
    pt: 'Sem revisão, porque não são texto ou são grandes demais: {paths}',
  },
}));
