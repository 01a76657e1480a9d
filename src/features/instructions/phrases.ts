import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'instructions.command': {
    en: 'Draft an AGENTS.md for this project',
    zh: '为此项目起草 AGENTS.md',
    ja: 'このプロジェクトの AGENTS.md を下書きする',
    pt: 'Rascunhar um AGENTS.md para este projeto',
  },
  'instructions.offLimits': {
    en: 'Skipped {path}: it leads to a protected file or out of the project. To use that text, copy it into the file.',
    zh: '已跳过 {path}：它指向受保护的文件或项目之外。如需使用，请把内容复制到该文件中。',
    ja: '{path} は保護されたファイルかプロジェクトの外を指しているため読み込みませんでした。使うには内容をこのファイルにコピーしてください。',
    pt: '{path} foi ignorado: aponta para um arquivo protegido ou para fora do projeto. Para usar o texto, copie-o para o arquivo.',
  },
  'instructions.cut': {
    en: 'Only the first {limit} characters of {path} were loaded. Shorten it, or move parts into subfolders.',
    zh: '只加载了 {path} 的前 {limit} 个字符。请缩短它，或把部分内容移到子目录。',
    ja: '{path} は先頭の {limit} 文字だけ読み込みました。短くするか、一部をサブフォルダーに移してください。',
    pt: 'Só os primeiros {limit} caracteres de {path} foram carregados. Encurte-o ou mova partes para subpastas.',
  },
  'instructions.unreadable': {
    en: 'Skipped {path}: {detail}',
    zh: '已跳过 {path}：{detail}',
    ja: '{path} を読み込めませんでした: {detail}',
    pt: '{path} foi ignorado: {detail}',
  },
  'instructions.status': {
    en: 'Instructions',
    zh: '指令',
    ja: '指示',
    pt: 'Instruções',
  },
  'instructions.manual': {
    en: '{path} is a rule for use by hand. Attach it with @ when you want it.',
    zh: '{path} 是手动使用的规则。需要时请用 @ 附加。',
    ja: '{path} は手動で使うルールです。必要なときに @ で添付してください。',
    pt: '{path} é uma regra de uso manual. Anexe-a com @ quando quiser.',
  },
  'instructions.missing': {
    en: '{path} imports what does not exist: {names}',
    zh: '{path} 导入了不存在的文件：{names}',
    ja: '{path} は存在しないファイルを取り込もうとしています: {names}',
    pt: '{path} importa o que não existe: {names}',
  },
  'instructions.noRoom': {
    en: '{path} was left out, because the instruction files are too long for this model. Shorten them, or tie rules to paths.',
    zh: '指令文件对此模型来说太长，已省略 {path}。请缩短它们，或把规则限定到路径。',
    ja: '指示ファイルがこのモデルには長すぎるため、{path} を省きました。短くするか、ルールをパスに限定してください。',
    pt: '{path} ficou de fora: os arquivos de instruções são longos demais para este modelo. Encurte-os ou limite as regras a caminhos.',
  },
  'instructions.tooMany': {
    en: 'Skipped {path} and the files after it: a folder may bring {limit} instruction files.',
    zh: '已跳过 {path} 及其后的文件：每个文件夹最多 {limit} 个指令文件。',
    ja: '{path} 以降を読み込みませんでした: 指示ファイルは 1 フォルダーにつき {limit} 個までです。',
    pt: '{path} e os arquivos seguintes foram ignorados: uma pasta pode trazer {limit} arquivos de instruções.',
  },
}));
