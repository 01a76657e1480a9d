import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'plan.summary': {
    en: 'Plan without changing anything',
    zh: '只做计划，不做任何更改',
    ja: '何も変更せずに計画を立てる',
    pt: 'Planeja sem alterar nada',
  },
  'plan.on': {
    en: 'Plan mode is on: nothing in the project will change.',
    zh: '计划模式已开启：项目不会有任何更改。',
    ja: 'プランモードをオンにしました。プロジェクトは変更されません。',
    pt: 'Modo de plano ativado: nada no projeto será alterado.',
  },
  'plan.off': {
    en: 'Plan mode is off. The mode is {mode}.',
    zh: '计划模式已关闭。当前模式为 {mode}。',
    ja: 'プランモードをオフにしました。現在のモードは {mode} です。',
    pt: 'Modo de plano desativado. O modo é {mode}.',
  },
  'plan.question': {
    en: 'Carry out this plan?',
    zh: '要执行此计划吗？',
    ja: 'この計画を実行しますか？',
    pt: 'Executar este plano?',
  },
  'plan.approve.ask': {
    en: 'Approve, and ask before each change (ask)',
    zh: '批准，每次更改前询问（ask）',
    ja: '承認し、変更のたびに確認する（ask）',
    pt: 'Aprovar e perguntar antes de cada alteração (ask)',
  },
  'plan.approve.edit': {
    en: 'Approve, and edit without asking (edit)',
    zh: '批准，编辑时不再询问（edit）',
    ja: '承認し、編集は確認なしで行う（edit）',
    pt: 'Aprovar e editar sem perguntar (edit)',
  },
  'plan.approve.auto': {
    en: 'Approve, and also run sandboxed commands (auto)',
    zh: '批准，并在沙箱中运行命令（auto）',
    ja: '承認し、コマンドもサンドボックスで実行する（auto）',
    pt: 'Aprovar e também executar comandos na sandbox (auto)',
  },
  'plan.approve.full': {
    en: 'Approve, and allow everything (full)',
    zh: '批准，并允许一切操作（full）',
    ja: '承認し、すべてを許可する（full）',
    pt: 'Aprovar e permitir tudo (full)',
  },
  'plan.revise': {
    en: 'Edit the plan',
    zh: '编辑计划',
    ja: '計画を編集する',
    pt: 'Editar o plano',
  },
  'plan.reject': {
    en: 'Reject, and keep planning',
    zh: '拒绝，继续计划',
    ja: '却下して計画を続ける',
    pt: 'Rejeitar e continuar planejando',
  },
  'plan.whatToChange': {
    en: 'What should change? (optional)',
    zh: '需要修改什么？（可选）',
    ja: 'どこを変えますか？（省略可）',
    pt: 'O que deve mudar? (opcional)',
  },
  'plan.approved': {
    en: 'Plan approved',
    zh: '计划已批准',
    ja: '計画を承認しました',
    pt: 'Plano aprovado',
  },
  'plan.rejected': {
    en: 'Plan not approved',
    zh: '计划未获批准',
    ja: '計画は承認されませんでした',
    pt: 'Plano não aprovado',
  },
}));
