import { viewText } from '../../core/diff.ts';
import type { Emit } from '../../core/events.ts';
import { printError } from '../../host/stdio.ts';
import type { Language, Phrase } from '../../i18n/index.ts';
import { translate } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';

const MAX_LINE_CHARS = 200;

function oneLine(text: string): string {
  const [first = ''] = text.trim().slice(0, MAX_LINE_CHARS).split('\n');
  return first.length < text.trim().length ? `${first} …` : first;
}

/** Tells a person on stderr what an unattended run is doing. */
export function progressReporter(language: Language): Emit {
  const names = new Map<string, string>();
  const say = (message: Phrase): void => printError(translate(message, language));
  let text = '';

  return (event) => {
    if (event.type === 'text') text += event.delta;
    else if (event.type === 'step') text = '';
    else if (event.type === 'retry') {
      text = '';
      say(phrase('provider.retrying', { error: event.error, seconds: Math.ceil(event.delayMs / 1000) }));
    } else if (event.type === 'tool_call') {
      if (text.trim()) printError(text.trim());
      text = '';
      names.set(event.id, event.name);
    } else if (event.type === 'tool_start' && names.has(event.id))
      printError(`· ${names.get(event.id)} ${oneLine(event.subject)}`);
    else if (event.type === 'tool_progress' && names.get(event.id) === 'agent')
      printError(`  ${event.delta.trimEnd()}`);
    else if (event.type === 'tool_result') {
      if (!event.ok)
        printError(
          `  ${names.get(event.id)}: ${event.brief ? translate(event.brief, language) : oneLine(event.output)}`,
        );
      if (!event.ok && event.view) printError(viewText(event.view));
      names.delete(event.id);
    } else if (event.type === 'waiting') say(phrase('provider.waiting', { seconds: event.seconds }));
    else if ((event.type === 'notice' || event.type === 'activity') && event.phrase) say(event.phrase);
    else if (event.type === 'view') printError(viewText(event.view));
  };
}
