import { type Catalogue, phraseMaker } from '../i18n/index.ts';
import { shared } from '../i18n/phrases.ts';

export const messages = {
  'app.busy': {
    en: 'The agent is still working. Wait, or interrupt it first.',
    zh: '智能体仍在工作。请等待，或先中断它。',
    ja: 'エージェントは作業中です。待つか、先に中断してください。',
    pt: 'O agente ainda está trabalhando. Aguarde ou interrompa-o primeiro.',
  },
  'error.unexpected': {
    en: '{detail}. Run again with WEFT_DEBUG=1 for details.',
    zh: '{detail}。设置 WEFT_DEBUG=1 后重新运行可查看详情。',
    ja: '{detail}。詳細は WEFT_DEBUG=1 を付けて再実行してください。',
    pt: '{detail}. Execute de novo com WEFT_DEBUG=1 para ver os detalhes.',
  },
  'error.storage': {
    en: '{detail}. Check the permissions and the free space there.',
    zh: '{detail}。请检查该位置的权限和剩余空间。',
    ja: '{detail}。その場所の権限と空き容量を確認してください。',
    pt: '{detail}. Verifique as permissões e o espaço livre nesse local.',
  },
  'model.empty': {
    en: 'The model sent an empty reply. Ask again, or try another model.',
    zh: '模型返回了空回复。请再问一次，或换一个模型。',
    ja: 'モデルの応答が空でした。もう一度尋ねるか、別のモデルを試してください。',
    pt: 'O modelo enviou uma resposta vazia. Pergunte de novo ou tente outro modelo.',
  },
  'limit.steps': {
    en: 'Stopped after {steps} steps. Ask to continue, or raise --max-steps.',
    zh: '已在 {steps} 步后停止。可以让它继续，或调高 --max-steps。',
    ja: '{steps} ステップで停止しました。続行を指示するか、--max-steps を増やしてください。',
    pt: 'Parou após {steps} passos. Peça para continuar ou aumente --max-steps.',
  },
  'limit.repetition': {
    en: 'Stopped: the model kept repeating the same calls with the same results. Give it a hint, or try another model.',
    zh: '已停止：模型不断重复相同的调用并得到相同的结果。请给出提示，或换一个模型。',
    ja: '停止しました。モデルが同じ呼び出しと結果を繰り返しています。ヒントを与えるか、別のモデルを試してください。',
    pt: 'Parou: o modelo repetia as mesmas chamadas com os mesmos resultados. Dê uma dica ou tente outro modelo.',
  },
  'limit.output': {
    en: 'The reply was cut off at the output limit. Ask to continue, or raise --max-tokens.',
    zh: '回复达到输出上限而被截断。可以让它继续，或调高 --max-tokens。',
    ja: '応答が出力上限で途切れました。続行を指示するか、--max-tokens を増やしてください。',
    pt: 'A resposta foi cortada no limite de saída. Peça para continuar ou aumente --max-tokens.',
  },
  'limit.cost': {
    en: 'Stopped: the budget of {cost} USD is spent. Raise --max-cost to go on.',
    zh: '已停止：{cost} 美元的预算已用完。调高 --max-cost 可继续。',
    ja: '停止しました。予算 {cost} ドルを使い切りました。続けるには --max-cost を増やしてください。',
    pt: 'Parou: o orçamento de US$ {cost} acabou. Aumente --max-cost para continuar.',
  },
  'limit.noPrice': {
    en: '--max-cost needs a price, and none is known for {model}. Set providers.{provider}.price, or drop the flag.',
    zh: '--max-cost 需要价格，但 {model} 的价格未知。请设置 providers.{provider}.price，或去掉该选项。',
    ja: '--max-cost には価格が必要ですが、{model} の価格は不明です。providers.{provider}.price を設定するか、このオプションを外してください。',
    pt: '--max-cost precisa de um preço, e não há nenhum para {model}. Defina providers.{provider}.price ou remova a opção.',
  },
  'model.refused': {
    en: 'The model declined to answer. Rephrase the request, or try another model.',
    zh: '模型拒绝回答。请换个说法，或换一个模型。',
    ja: 'モデルが回答を拒否しました。言い換えるか、別のモデルを試してください。',
    pt: 'O modelo se recusou a responder. Reformule o pedido ou tente outro modelo.',
  },
  'call.needsApproval': {
    en: 'Refused: it needs approval. To allow it, add {flag}',
    zh: '已拒绝：需要批准。如要允许，请加上 {flag}',
    ja: '承認が必要なため拒否しました。許可するには {flag} を付けてください',
    pt: 'Recusado: precisa de aprovação. Para permitir, acrescente {flag}',
  },
  'call.declinedWith': {
    en: 'Declined: {note}',
    zh: '已拒绝：{note}',
    ja: '拒否しました：{note}',
    pt: 'Recusado: {note}',
  },
  'call.declined': {
    en: 'Declined',
    zh: '已拒绝',
    ja: '拒否しました',
    pt: 'Recusado',
  },
  'call.notRun': {
    en: 'Not run',
    zh: '未运行',
    ja: '実行しませんでした',
    pt: 'Não executado',
  },
  'call.leftOut': {
    en: 'Left out',
    zh: '已排除',
    ja: '除外しました',
    pt: 'Deixado de fora',
  },
  'call.amended': {
    en: 'Amended by you',
    zh: '已由你修改',
    ja: '手動で修正しました',
    pt: 'Ajustado por você',
  },
  'call.afterCut': {
    en: 'This would run on the change as you cut it down.',
    zh: '这将在你删改后的变更上运行。',
    ja: '一部を除外・修正した変更に対して実行されます。',
    pt: 'Isto rodaria sobre a alteração como você a deixou.',
  },
  'call.changed': {
    en: '{subject} is no longer what was shown, so that answer was not used.',
    zh: '{subject} 已与显示的内容不同，因此刚才的回答未被采用。',
    ja: '{subject} が表示時から変わったため、その回答は使用しませんでした。',
    pt: '{subject} já não é o que foi mostrado, por isso a resposta não foi usada.',
  },
  'call.overtaken': {
    en: 'The mode or the rules changed just before it would have run.',
    zh: '即将运行时，模式或规则发生了变化。',
    ja: '実行の直前にモードまたはルールが変わりました。',
    pt: 'O modo ou as regras mudaram pouco antes da execução.',
  },
  'brief.missing': {
    en: 'does not exist',
    zh: '不存在',
    ja: '存在しません',
    pt: 'não existe',
  },
  'brief.noMatch': {
    en: 'text to replace not found',
    zh: '未找到要替换的文本',
    ja: '置換する箇所がありません',
    pt: 'texto a substituir não encontrado',
  },
  'brief.ambiguous': {
    en: 'text to replace is not unique',
    zh: '要替换的文本不唯一',
    ja: '置換する箇所が複数あります',
    pt: 'texto a substituir não é único',
  },
  'brief.stale': {
    en: 'changed meanwhile; not written',
    zh: '文件已变动，未写入',
    ja: '変更されていたため書き込みません',
    pt: 'mudou nesse meio-tempo; não gravado',
  },
  'brief.unread': {
    en: 'not read first; not written',
    zh: '尚未读取，未写入',
    ja: '未読のため書き込みません',
    pt: 'não foi lido antes; não gravado',
  },
  'brief.invalid': {
    en: 'invalid call',
    zh: '调用无效',
    ja: '無効な呼び出し',
    pt: 'chamada inválida',
  },
  'offer.edits': {
    en: 'Yes, and accept edits for this session',
    zh: '是，本次会话自动接受编辑',
    ja: 'はい。このセッション中は編集を自動で許可',
    pt: 'Sim, e aceitar edições nesta sessão',
  },
  'offer.session': {
    en: 'Yes, and allow {rules} for this session',
    zh: '是，本次会话允许 {rules}',
    ja: 'はい。このセッション中は {rules} を許可',
    pt: 'Sim, e permitir {rules} nesta sessão',
  },
  'offer.editsAndSession': {
    en: 'Yes, and allow edits and {rules} for this session',
    zh: '是，本次会话允许编辑和 {rules}',
    ja: 'はい。このセッション中は編集と {rules} を許可',
    pt: 'Sim, e permitir edições e {rules} nesta sessão',
  },
  'offer.editsAndProject': {
    en: 'The same, and always allow {rules} here',
    zh: '同上，且此项目始终允许 {rules}',
    ja: '上と同じで、さらに {rules} は常に許可',
    pt: 'O mesmo, e sempre permitir {rules} aqui',
  },
  'offer.project': {
    en: 'Yes, and always allow {rules} here',
    zh: '是，此项目始终允许 {rules}',
    ja: 'はい。このプロジェクトで {rules} を常に許可',
    pt: 'Sim, e sempre permitir {rules} aqui',
  },
  'offer.preset': {
    en: 'Yes, and always allow read-only commands here',
    zh: '是，此项目始终允许只读命令',
    ja: 'はい。このプロジェクトで読み取り専用コマンドを常に許可',
    pt: 'Sim, e sempre permitir comandos de leitura aqui',
  },
  'model.askedAgain': {
    en: 'The model sent an empty reply, and is asked again.',
    zh: '模型返回了空回复，正在再次询问。',
    ja: 'モデルの応答が空だったため、もう一度尋ねます。',
    pt: 'O modelo enviou uma resposta vazia e será consultado de novo.',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
