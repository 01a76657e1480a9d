import type { FeatureModule } from '../../runtime/feature.ts';
import { editTool } from '../../tools/edit.ts';
import { globTool } from '../../tools/glob.ts';
import { grepTool } from '../../tools/grep.ts';
import { listTool } from '../../tools/list.ts';
import { readTool } from '../../tools/read.ts';
import { shellTool } from '../../tools/shell.ts';
import { writeTool } from '../../tools/write.ts';

function today(): string {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, '0')).join('-');
}

/** Files and commands: the tools that every task needs. */
export const workbench: FeatureModule = {
  create(context) {
    const fileTools = [readTool, listTool, globTool, grepTool, editTool, writeTool].map((create) => create(context));
    const tools = [...fileTools, shellTool(context.shell, { releasable: true })];
    return { tools: () => tools, facts: () => ({ date: `Today is ${today()}.` }) };
  },
};
