import type { FeatureModule } from '../runtime/feature.ts';
import { ask } from './ask/index.ts';
import { attachments } from './attachments/index.ts';
import { basicCommands } from './basic-commands/index.ts';
import { briefing } from './briefing/index.ts';
import { compaction } from './compaction/index.ts';
import { cost } from './cost/index.ts';
import { credentials } from './credentials/index.ts';
import { diagnostics } from './diagnostics/index.ts';
import { doctor } from './doctor/index.ts';
import { earlyAnswer } from './early-answer/index.ts';
import { fallback } from './fallback/index.ts';
import { hooks } from './hooks/index.ts';
import { instructions } from './instructions/index.ts';
import { jobs } from './jobs/index.ts';
import { localModels } from './local-models/index.ts';
import { loop } from './loop/index.ts';
import { markdownCommands } from './markdown-commands/index.ts';
import { mcp } from './mcp/index.ts';
import { memory } from './memory/index.ts';
import { mending } from './mending/index.ts';
import { modelSetup } from './model-setup/index.ts';
import { moves } from './moves/index.ts';
import { otherAgents } from './other-agents/index.ts';
import { permissions } from './permissions/index.ts';
import { persona } from './persona/index.ts';
import { plan } from './plan/index.ts';
import { plugins } from './plugins/index.ts';
import { recovery } from './recovery/index.ts';
import { review } from './review/index.ts';
import { sandbox } from './sandbox/index.ts';
import { scripting } from './scripting/index.ts';
import { secrets } from './secrets/index.ts';
import { sessions } from './sessions/index.ts';
import { settings } from './settings/index.ts';
import { skills } from './skills/index.ts';
import { status } from './status/index.ts';
import { subagents } from './subagents/index.ts';
import { todo } from './todo/index.ts';
import { trust } from './trust/index.ts';
import { undo } from './undo/index.ts';
import { web } from './web/index.ts';
import { windowsNames } from './windows-names/index.ts';
import { workbench } from './workbench/index.ts';
import { worktrees } from './worktrees/index.ts';

/**
 * Every feature, in the order that their hooks run. Calls are mended before anything judges them, secrets are learned
 * around everything else that wraps a call, undo wraps what the user's hooks change, compaction sees a request last, and
 * an early answer is judged by what the tools themselves returned.
 */
export const FEATURES: FeatureModule[] = [
  moves,
  localModels,
  fallback,
  recovery,
  mending,
  windowsNames,
  secrets,
  permissions,
  sandbox,
  undo,
  workbench,
  diagnostics,
  briefing,
  attachments,
  trust,
  credentials,
  otherAgents,
  modelSetup,
  basicCommands,
  persona,
  jobs,
  web,
  todo,
  ask,
  plan,
  subagents,
  loop,
  worktrees,
  review,
  mcp,
  plugins,
  hooks,
  markdownCommands,
  skills,
  memory,
  instructions,
  scripting,
  sessions,
  cost,
  compaction,
  settings,
  status,
  doctor,
  earlyAnswer,
];
