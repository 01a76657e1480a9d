import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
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
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
