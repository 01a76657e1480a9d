/** What a front end is given has masks in place of secrets. */
import type { NamedEvent } from '../core/events.ts';
import type { Approver } from '../core/gate.ts';
import { mapStrings } from '../core/messages.ts';
import type { View } from '../core/tool.ts';

/** A result's view may hold two versions of a whole file, and most listeners never look at it. It is masked when one does. */
export function maskedEvent(event: NamedEvent, mask: (text: string) => string): NamedEvent {
  if (event.type !== 'tool_result' || !event.view) return mapStrings(event, mask);
  const { view, ...rest } = event;
  let masked: View | undefined;
  return {
    ...mapStrings(rest, mask),
    get view(): View {
      masked ??= mapStrings(view, mask);
      return masked;
    },
  };
}

export function maskedApprover(approve: Approver, mask: (text: string) => string): Approver {
  const masked: Approver = (request, signal) => approve(mapStrings(request, mask), signal);
  masked.oneByOne = approve.oneByOne;
  return masked;
}
