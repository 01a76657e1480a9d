import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'schema.missed': {
    en: 'The answer does not fit the output schema. {problem} Loosen the schema, or say more in the task.',
    zh: '回答不符合输出 schema。{problem} 请放宽 schema，或在任务中说明得更具体。',
    ja: '回答が出力スキーマに合いません。{problem} スキーマを緩めるか、タスクをより具体的に書いてください。',
    pt: 'A resposta não segue o esquema de saída. {problem} Afrouxe o esquema ou detalhe a tarefa.',
  },
  'schema.unreadable': {
    en: '--output-schema needs a JSON Schema, and {path} is none: {detail}',
    zh: '--output-schema 需要一个 JSON Schema，而 {path} 不是：{detail}',
    ja: '--output-schema には JSON Schema が必要ですが、{path} は違います: {detail}',
    pt: '--output-schema exige um JSON Schema, e {path} não é um: {detail}',
  },
  'schema.noKeyword': {
    en: 'It has no keyword such as "type" or "properties", so any answer would fit.',
    zh: '其中没有 "type" 或 "properties" 等关键字，任何回答都会符合。',
    ja: '"type" や "properties" などのキーワードがないため、どんな回答でも合ってしまいます。',
    pt: 'Não tem nenhuma palavra-chave como "type" ou "properties", então qualquer resposta serviria.',
  },
}));
