import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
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
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
