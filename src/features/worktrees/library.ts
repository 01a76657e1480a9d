export { applyAction, applyMerge } from './apply.ts';
export { enterCopy, inWorktree } from './enter.ts';
export { movePaths } from './folders.ts';
export { planMerge } from './merge.ts';
export { countChanges, removeIfEmpty } from './status.ts';
export { makeWorkplaces } from './workplaces.ts';
