import { phraseMaker } from '../i18n/index.ts';
import { shared } from '../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'brief.lines': {
    en: 'lines: {count}',
    zh: '{count} 行',
    ja: '{count} 行',
    pt: 'linhas: {count}',
  },
  'brief.outline': {
    en: 'outline, definitions: {count}',
    zh: '大纲，{count} 个定义',
    ja: 'アウトライン、定義 {count} 件',
    pt: 'estrutura, definições: {count}',
  },
  'brief.entries': {
    en: 'entries: {count}',
    zh: '{count} 项',
    ja: '{count} 件',
    pt: 'itens: {count}',
  },
  'brief.matches': {
    en: 'matches: {count}',
    zh: '{count} 处匹配',
    ja: '{count} 件一致',
    pt: 'ocorrências: {count}',
  },
  'brief.image': {
    en: 'image, {size}',
    zh: '图片，{size}',
    ja: '画像、{size}',
    pt: 'imagem, {size}',
  },
  'brief.exit': {
    en: 'exit {code}',
    zh: '退出码 {code}',
    ja: '終了コード {code}',
    pt: 'código de saída {code}',
  },
  'brief.timeout': {
    en: 'timed out after {seconds} s',
    zh: '{seconds} 秒后超时',
    ja: '{seconds} 秒でタイムアウト',
    pt: 'tempo esgotado após {seconds} s',
  },
  'brief.job': {
    en: 'running as job {id}',
    zh: '作为后台任务 {id} 运行',
    ja: 'ジョブ {id} として実行中',
    pt: 'tarefa {id} em execução',
  },
}));
