/** Approvals and choices as permission requests, the one way in which every editor can ask its user. */
import type * as Acp from '@agentclientprotocol/sdk';
import type { Dialogs } from '../../core/dialogs.ts';
import type { Approval, Approver } from '../../core/gate.ts';
import { mapStrings } from '../../core/messages.ts';
import type { View } from '../../core/tool.ts';
import { newId } from '../../host/private-files.ts';
import { translate } from '../../i18n/index.ts';
import type { App } from '../../runtime/app.ts';
import { describeCall, toolContent } from './content.ts';
import { phrase } from './phrases.ts';

export interface Editor {
  app(): App;
  /** Resolves with the chosen option's id, or with nothing if the request was cancelled. */
  ask(toolCall: Acp.ToolCallUpdate, options: Acp.PermissionOption[]): Promise<string | undefined>;
  send(update: Acp.SessionUpdate): void;
}

export function editorApprover({ app, ask }: Editor): Approver {
  return async ({ call, preview, reasons, rules }) => {
    const { t, places, settings } = app();
    const views = [
      preview ?? [],
      reasons.map((reason): View => ({ type: 'text', text: translate(reason, settings.lang) })),
    ].flat();
    const lasting = { rules: rules.join(', ') };
    const options: (Acp.PermissionOption & { optionId: Approval['choice'] })[] = [
      { optionId: 'once', kind: 'allow_once', name: t(phrase('acp.once')) },
    ];
    if (rules.length > 0) {
      options.push(
        { optionId: 'session', kind: 'allow_always', name: t(phrase('acp.session', lasting)) },
        { optionId: 'project', kind: 'allow_always', name: t(phrase('acp.project', lasting)) },
      );
    }
    options.push({ optionId: 'no', kind: 'reject_once', name: t(phrase('acp.no')) });
    const chosen = await ask(
      { ...describeCall(call, places.cwd), content: views.map((view) => toolContent(view, places.cwd)) },
      options,
    );
    return { choice: options.find(({ optionId }) => optionId === chosen)?.optionId ?? 'no' };
  };
}

/** The protocol has no question with a free answer, so those are shown and count as cancelled. */
export function editorDialogs({ app, ask, send }: Editor): Dialogs {
  const show = (view: View): void => app().emit({ type: 'view', view });
  async function decline(question?: string): Promise<undefined> {
    if (question) show({ type: 'markdown', text: question });
    app().notify(phrase('acp.noTyping'));
  }
  return {
    show,
    async choose({ title, body, options }) {
      const { t, places, mask } = app();
      const offered = options.map(
        ({ label }, index): Acp.PermissionOption => ({ optionId: String(index), kind: 'allow_once', name: label }),
      );
      const toolCallId = newId();
      const question = mapStrings({ toolCallId, title, content: body && [toolContent(body, places.cwd)] }, mask);
      send({ sessionUpdate: 'tool_call', ...question, status: 'pending' });
      const answer = await ask(question, [
        ...offered,
        { optionId: 'cancel', kind: 'reject_once', name: t(phrase('acp.cancel')) },
      ]);
      const chosen = options[Number(answer)];
      send({ sessionUpdate: 'tool_call_update', toolCallId, status: chosen ? 'completed' : 'failed' });
      return chosen?.value;
    },
    input: ({ title }) => decline(title),
    edit: () => decline(),
  };
}
