import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';
import { commands } from './phrases/commands.ts';
import { outcome } from './phrases/outcome.ts';
import { questions } from './phrases/questions.ts';
import { recording } from './phrases/recording.ts';

export const phrase = phraseMaker(() => ({ ...shared, ...commands(), ...outcome(), ...questions(), ...recording() }));
