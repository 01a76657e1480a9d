/** Approvals and choices as permission requests, the one way in which every editor can ask its user. */
import type * as Acp from '@agentclientprotocol/sdk';
import type { Dialogs } from '../../core/dialogs.ts';
import type { Approval, ApprovalItem, ApprovalRequest, Approver } from '../../core/gate.ts';
import { mapStrings } from '../../core/messages.ts';
import type { View } from '../../core/tool.ts';
import { newId } from '../../host/private-files.ts';
import type { App } from '../../runtime/app.ts';
import { describeCall, toolContent } from './content.ts';
import { phrase } from './phrases.ts';

type Answer = Approval['choice'] | 'each';
type Option = Acp.PermissionOption & { optionId: Answer };

export interface Editor {
  app(): App;
  /** Resolves with the chosen option's id, or with nothing if the request was cancelled. */
  ask(toolCall: Acp.ToolCallUpdate, options: Acp.PermissionOption[]): Promise<string | undefined>;
  send(update: Acp.SessionUpdate): void;
}

/** The protocol ties a request to one call, so the first call carries the whole reply. It cannot leave out a hunk. */
export function editorApprover({ app, ask }: Editor): Approver {
  async function askAbout(request: ApprovalRequest, items: ApprovalItem[], more: Option[]): Promise<Answer> {
    const { t, places } = app();
    const [first] = items;
    if (!first) return 'no';
    const views = items.flatMap(({ preview, subject, reasons }): View[] => [
      ...(preview ? [preview] : items.length > 1 ? [{ type: 'text', text: subject } as const] : []),
      ...reasons.map((reason): View => ({ type: 'text', text: t(reason) })),
    ]);
    const { name } = request.agent;
    const described = describeCall(first.call, places.cwd);
    const title = items.length > 1 ? items.map(({ subject }) => subject).join(', ') : described.title;
    const options: Option[] = [
      { optionId: 'once', kind: 'allow_once', name: t(phrase(items.length > 1 ? 'acp.all' : 'acp.once')) },
      ...more,
      { optionId: 'no', kind: 'reject_once', name: t(phrase('acp.no')) },
    ];
    const content = views.map((view) => toolContent(view, places.cwd));
    const chosen = await ask({ ...described, title: name ? `${name}: ${title}` : title, content }, options);
    return options.find(({ optionId }) => optionId === chosen)?.optionId ?? 'no';
  }

  return async (request) => {
    const { t } = app();
    const { items, offers, divisible } = request;
    const more = offers.map(
      ({ choice, label }): Option => ({ optionId: choice, kind: 'allow_always', name: t(label) }),
    );
    if (divisible && items.length > 1) more.push({ optionId: 'each', kind: 'allow_once', name: t(phrase('acp.each')) });
    const choice = await askAbout(request, items, more);
    if (choice !== 'each') return { choice };
    const omitted: number[] = [];
    for (const [index, item] of items.entries()) {
      // The review asks again about a command that follows a rejected change, and says why.
      if (item.preview?.type === 'command' && omitted.some((at) => items[at]?.preview?.type === 'change')) continue;
      if ((await askAbout(request, [item], [])) === 'no') omitted.push(index);
    }
    return omitted.length === items.length ? { choice: 'no' } : { choice: 'once', omitted };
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
    answersLater: true,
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
