import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'web.read': {
    en: '{count} of {total} characters',
    zh: '{count}/{total} 个字符',
    ja: '{total} 文字中 {count} 文字',
    pt: '{count} de {total} caracteres',
  },
  'web.searched': { en: 'searched', zh: '已搜索', ja: '検索しました', pt: 'busca feita' },
  'web.searchVia': {
    en: 'Send this search to {service} ({address}): {query}',
    zh: '将此搜索发送到 {service}（{address}）：{query}',
    ja: '次の検索を {service}（{address}）に送信します: {query}',
    pt: 'Enviar esta busca para {service} ({address}): {query}',
  },
}));
